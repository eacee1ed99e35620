package dev.beforehand.explore.process;

import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.system.ExplorationScope;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.ProtocolException;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/**
 * The step function on numbered states and inputs. A process has few states beside those of the
 * whole system, so nearly every step is looked up and the protocol is seldom called. Thread-safe.
 */
public final class TransitionCache {
  // Inputs are numbers: those of messages from 0 up, and all others below.
  private static final Input.Simple[] SIMPLE = Input.Simple.values();
  private static final int TELLS = SIMPLE.length;
  private static final int TIMERS = TELLS + ExplorationScope.MAX_NODES;

  // Rough sizes of a site with its protocol's state, and of a transition with its memo entry.
  private static final int LOCAL_STATE_BYTES = 400;
  private static final int TRANSITION_BYTES = 150;

  private record Interned<T>(int id, T value) {}

  private record MessageKey(Input.Deliver input, List<Object> orders) {}

  private final StepFunction function;
  private final List<ConcurrentInterner<LocalState.LocalStateKey, LocalState>> localStates =
      new ArrayList<>();
  private final ConcurrentInterner<MessageKey, Interned<MessageKey>> messages =
      new ConcurrentInterner<>(Interned::new);
  private final ConcurrentInterner<String, Interned<String>> timers =
      new ConcurrentInterner<>(Interned::new);
  // Many transitions send the same, and what they share stays in the processor's cache.
  private final ConcurrentInterner<
          List<LocalTransition.AddressedMessage>, LocalTransition.AddressedMessage[]>
      sendLists =
          new ConcurrentInterner<>(
              (id, sends) -> sends.toArray(new LocalTransition.AddressedMessage[0]));
  private final LongAdder transitions = new LongAdder();
  private volatile String failure = "a handler does not return";

  public TransitionCache(StepFunction function) {
    this.function = function;
    for (int process = 0; process < function.nodes(); process++) {
      ConcurrentInterner<LocalState.LocalStateKey, LocalState> pool =
          new ConcurrentInterner<>(this::newLocalState);
      pool.intern(new LocalState.LocalStateKey(ProcessState.UNSTARTED, null, Set.of(), List.of()));
      localStates.add(pool);
    }
  }

  @SuppressWarnings("EnumOrdinal") // No number outlives its search.
  public static int input(Input.Simple simple) {
    return ~simple.ordinal();
  }

  public static int tell(int to) {
    return ~(TELLS + to);
  }

  public static int timer(int number) {
    return ~(TIMERS + number);
  }

  /** The states of a process. The one before its start has the number 0. */
  public ConcurrentInterner<LocalState.LocalStateKey, LocalState> statesOf(int process) {
    return localStates.get(process);
  }

  public String timerName(int number) {
    return timers.get(number).value();
  }

  /** What a handler did wrong, once {@link Observation#HANDLER_FAILS} has been seen. */
  public String failure() {
    return failure;
  }

  public long bytes() {
    return LOCAL_STATE_BYTES * localStates.stream().mapToLong(ConcurrentInterner::size).sum()
        + TRANSITION_BYTES * transitions.sum();
  }

  /**
   * Calls the protocol, for an input that the site does not {@linkplain
   * dev.beforehand.explore.store.MemoTable#lookup recall}.
   */
  public LocalTransition compute(int process, LocalState localState, int number) {
    Input input = decode(number);
    boolean immutable =
        localState.immutable
            && (!(input instanceof Input.Deliver in) || ValueInspector.isImmutable(in.message()));
    LocalTransition transition;
    try {
      Step step =
          new DeterminismCheck(function, process, localState.key.process(), input).run(immutable);
      transition =
          step == null
              ? LocalTransition.deadEnd(Observation.READS_TIME)
              : toTransition(process, localState.key, input, step);
    } catch (ProtocolException e) {
      failure = String.valueOf(e.getMessage());
      transition = LocalTransition.deadEnd(Observation.HANDLER_FAILS);
    }
    transitions.increment();
    return localState.putIfAbsent(number, transition);
  }

  private Input decode(int number) {
    if (number >= 0) {
      return messages.get(number).value().input();
    }
    int index = ~number;
    if (index < TELLS) {
      return SIMPLE[index];
    }
    return index < TIMERS
        ? new Input.SendAppMessage(index - TELLS)
        : new Input.Timer(timerName(index - TIMERS));
  }

  private LocalTransition toTransition(
      int process, LocalState.LocalStateKey before, Input input, Step step) {
    long observed = function.traits().hasClock() ? 0 : Observation.CLOCK_UNCHANGED.bit;
    Stamp last = before.lastStamp();
    Stamp carried = input instanceof Input.Deliver in ? in.stamp() : null;
    List<LocalTransition.AddressedMessage> sends = new ArrayList<>();
    Set<String> due = new HashSet<>(before.due());
    Long number = null;
    for (Effect effect : step.effects()) {
      Stamp stamp = StepStampCheck.stampOf(effect);
      if (stamp != null) {
        observed |= StepStampCheck.observations(process, stamp, last, carried);
        last = stamp;
        carried = null;
      }
      if (effect instanceof Effect.Send send) {
        address(process, send, (observed & Observation.GRANT.bit) != 0, sends);
      } else if (effect instanceof Effect.Ok ok && !ok.f().equals(Event.RELEASE)) {
        boolean lock = function.traits().isLock();
        number = lock ? ok.token() : ok.value();
        observed |= Observation.ANSWER.bit | (lock ? Observation.GRANT.bit : 0);
        observed |= number == null ? Observation.UNNUMBERED.bit : Observation.NUMBERED.bit;
      } else if (effect instanceof Effect.Fail) {
        observed |= Observation.REQUEST_FAILS.bit;
      } else if (effect instanceof Effect.SetTimer timer && timer.delayNanos() == 0) {
        due.add(timer.name());
      } else if (effect instanceof Effect.SetTimer timer) {
        due.remove(timer.name());
        observed |= Observation.TIMER.bit;
      }
    }
    due.retainAll(step.next().timers());
    List<Object> orders = ValueInspector.orders(step.next().state());
    LocalState next =
        localStates
            .get(process)
            .intern(new LocalState.LocalStateKey(step.next(), last, Set.copyOf(due), orders));
    return new LocalTransition(
        next.id,
        next.phase,
        observed | (next.withinBounds ? 0 : Observation.OUT_OF_BOUNDS.bit),
        sendLists.intern(sends),
        input == Input.Simple.REQUEST,
        number);
  }

  private void address(
      int from, Effect.Send send, boolean afterGrant, List<LocalTransition.AddressedMessage> out) {
    Input.Deliver input = new Input.Deliver(from, send.message(), send.stamp());
    int message =
        messages.intern(new MessageKey(input, ValueInspector.orders(send.message()))).id();
    for (int to = 0; to < function.nodes(); to++) {
      if (send.reaches(from, to)) {
        out.add(new LocalTransition.AddressedMessage(to, message, afterGrant));
      }
    }
  }

  private LocalState newLocalState(int id, LocalState.LocalStateKey key) {
    boolean withinBounds;
    try {
      withinBounds = id == 0 || function.isWithinBounds(key.process());
    } catch (RuntimeException e) {
      throw new InputException("the protocol's isWithinBounds threw " + e);
    }
    return new LocalState(id, key, withinBounds, name -> timers.intern(name).id());
  }
}
