package dev.beforehand.explore.process;

import dev.beforehand.explore.process.LocalState.LocalStateKey;
import dev.beforehand.explore.process.LocalTransition.AddressedMessage;
import dev.beforehand.explore.store.ConcurrentInterner;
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
 * The protocol's step function, memoized over the ids of states and inputs. One process has few
 * states compared with the whole system, so nearly every step is looked up and the protocol is
 * seldom called. Thread-safe.
 */
public final class TransitionCache {
  // An input is a number: a message's id from 0 up, and all others below. Their complements are
  // the simple inputs, and then application messages and timers in turn.
  private static final Input.Simple[] SIMPLE = Input.Simple.values();

  // Rough sizes of a local state with its protocol's state, and of a transition with its memo
  // entry.
  private static final int LOCAL_STATE_BYTES = 400;
  private static final int TRANSITION_BYTES = 150;

  private record MessageKey(Input.Deliver input, List<Object> orders) {}

  private final StepFunction function;
  private final List<ConcurrentInterner<LocalStateKey, LocalState>> localStates = new ArrayList<>();
  private final ConcurrentInterner<MessageKey, MessageKey> messages = ConcurrentInterner.ofKeys();
  private final ConcurrentInterner<String, String> timers = ConcurrentInterner.ofKeys();
  // Many transitions send the same, and what they share stays in the processor's cache.
  private final ConcurrentInterner<List<AddressedMessage>, AddressedMessage[]> sendLists =
      new ConcurrentInterner<>((id, sends) -> sends.toArray(new AddressedMessage[0]));
  private final LongAdder transitions = new LongAdder();
  private volatile String failure = "a handler does not return";

  public TransitionCache(StepFunction function) {
    this.function = function;
    for (int process = 0; process < function.nodes(); process++) {
      localStates.add(new ConcurrentInterner<>(this::newLocalState));
      statesOf(process).idOf(new LocalStateKey(ProcessState.UNSTARTED, null, Set.of(), List.of()));
    }
  }

  @SuppressWarnings("EnumOrdinal") // No number outlives its search.
  public static int input(Input.Simple simple) {
    return ~simple.ordinal();
  }

  public static int appMessage(int to) {
    return ~(SIMPLE.length + 2 * to);
  }

  public static int timer(int id) {
    return ~(SIMPLE.length + 2 * id + 1);
  }

  /** The states of a process. The one before its start has the id 0. */
  public ConcurrentInterner<LocalStateKey, LocalState> statesOf(int process) {
    return localStates.get(process);
  }

  public String timerName(int id) {
    return timers.get(id);
  }

  /** What a handler did wrong, once {@link Observation#HANDLER_FAILS} has been seen. */
  public String failure() {
    return failure;
  }

  public long bytes() {
    return LOCAL_STATE_BYTES * localStates.stream().mapToLong(ConcurrentInterner::size).sum()
        + TRANSITION_BYTES * transitions.sum();
  }

  /** Calls the protocol for an input that is new to the state, and stores the result in it. */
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
      return messages.get(number).input();
    }
    int index = ~number - SIMPLE.length;
    if (index < 0) {
      return SIMPLE[~number];
    }
    return index % 2 == 0
        ? new Input.SendAppMessage(index / 2)
        : new Input.Timer(timerName(index / 2));
  }

  private LocalTransition toTransition(int process, LocalStateKey before, Input input, Step step) {
    long observed = function.traits().hasClock() ? 0 : Observation.CLOCK_UNCHANGED.bit;
    Stamp last = before.lastStamp();
    Stamp carried = input instanceof Input.Deliver in ? in.stamp() : null;
    List<AddressedMessage> sends = new ArrayList<>();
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
        number =
            lock
                ? ok.token()
                : ok.value() instanceof Number given ? (Long) given.longValue() : null;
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
    int id = statesOf(process).idOf(new LocalStateKey(step.next(), last, Set.copyOf(due), orders));
    LocalState next = statesOf(process).get(id);
    return new LocalTransition(
        id,
        next.phase,
        observed | (next.withinBounds ? 0 : Observation.OUT_OF_BOUNDS.bit),
        sendLists.intern(sends),
        input == Input.Simple.REQUEST,
        input == Input.Simple.RELEASE,
        number);
  }

  private void address(int from, Effect.Send send, boolean afterGrant, List<AddressedMessage> out) {
    Input.Deliver input = new Input.Deliver(from, send.message(), send.stamp());
    int message = messages.idOf(new MessageKey(input, ValueInspector.orders(send.message())));
    for (int to = 0; to < function.nodes(); to++) {
      if (send.reaches(from, to)) {
        out.add(new AddressedMessage(to, message, afterGrant));
      }
    }
  }

  private LocalState newLocalState(int id, LocalStateKey key) {
    boolean withinBounds;
    try {
      withinBounds = id == 0 || function.isWithinBounds(key.process());
    } catch (RuntimeException e) {
      throw new InputException("the protocol's isWithinBounds threw " + e);
    }
    return new LocalState(key, withinBounds, timers::idOf);
  }
}
