package dev.beforehand.explore.process;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.beforehand.explore.process.LocalState.LocalStateKey;
import dev.beforehand.explore.process.LocalTransition.AddressedMessage;
import dev.beforehand.explore.process.LocalTransition.Branch;
import dev.beforehand.explore.process.LocalTransition.ClientEvents;
import dev.beforehand.explore.process.LocalTransition.TimerSetting;
import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.ProtocolException;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.impl.workloads.LockWorkload;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The protocol's step function, memoized over the ids of states and inputs. One process has few
 * states compared with the whole system, so nearly every step is looked up and the protocol is
 * seldom called. Thread-safe.
 */
public final class TransitionCache {
  // An input is a number: a message's id from 0 up, and all others below. Their complements are
  // the simple inputs, and then application messages, timers, calls and final calls in turn.
  private static final Input.Simple[] SIMPLE = Input.Simple.values();

  // Rough sizes of a local state with its protocol's state, and of a transition with its memo
  // entry.
  private static final int LOCAL_STATE_BYTES = 400;
  private static final int TRANSITION_BYTES = 150;

  private static final LocalTransition DEPENDS_ON_TIME =
      LocalTransition.deadEnd(Observation.READS_TIME);

  /**
   * A message, with the {@link LocalStateKey#busyUntil} of its sender after the step that sent it.
   */
  private record MessageKey(Input.Deliver input, List<Object> orders, long sentAt) {}

  private final StepFunction function;
  private final StepFunction clockless;
  private final boolean dropsStamps;
  private final boolean clockReadsTime;
  private final ProtocolActivity activity;
  private final @Nullable DeadlineProbe deadlines;
  private final List<ConcurrentInterner<LocalStateKey, LocalState>> localStates = new ArrayList<>();
  private final ConcurrentInterner<MessageKey, MessageKey> messages = ConcurrentInterner.ofKeys();
  private final ConcurrentInterner<String, String> timers = ConcurrentInterner.ofKeys();
  private final ConcurrentInterner<PhysicalTime, PhysicalTime> times = ConcurrentInterner.ofKeys();
  // Many transitions send the same, and what they share stays in the processor's cache.
  private final ConcurrentInterner<List<AddressedMessage>, AddressedMessage[]> sendLists =
      new ConcurrentInterner<>((id, sends) -> sends.toArray(new AddressedMessage[0]));
  private final ConcurrentInterner<Map.Entry<Integer, List<Effect>>, ClientEvents> clientEvents =
      new ConcurrentInterner<>((id, key) -> new ClientEvents(id, key.getValue()));
  private final LongAdder transitions = new LongAdder();
  private volatile String failure = "a handler does not return";

  /**
   * An empty cache, which reports what the protocol does to {@code activity}.
   *
   * @param keepsStamps if not, a step that depends on one shows {@link Observation#READS_STAMP}
   * @param clockReadsTime if not, a step whose stamps depend on the time shows {@link
   *     Observation#CLOCK_READS_TIME}
   * @param deadlines if given, it probes each step that reads the time
   */
  public TransitionCache(
      StepFunction function,
      boolean keepsStamps,
      boolean clockReadsTime,
      ProtocolActivity activity,
      @Nullable DeadlineProbe deadlines) {
    this.clockless = function.withoutClock();
    this.dropsStamps = !keepsStamps && function.traits().hasClock();
    this.function = dropsStamps ? clockless : function;
    this.clockReadsTime = clockReadsTime;
    this.activity = activity;
    this.deadlines = deadlines;
    for (int process = 0; process < function.nodes(); process++) {
      localStates.add(new ConcurrentInterner<>(this::newLocalState));
      statesOf(process)
          .idOf(new LocalStateKey(ProcessState.UNSTARTED, null, Set.of(), List.of(), 0));
    }
  }

  @SuppressWarnings("EnumOrdinal") // No number outlives its search.
  public static int input(Input.Simple simple) {
    return ~simple.ordinal();
  }

  public static int appMessage(int to) {
    return ~(SIMPLE.length + 4 * to);
  }

  public static int timer(int id) {
    return ~(SIMPLE.length + 4 * id + 1);
  }

  /** The input that makes the call at this place among those that the workload offers. */
  public static int call(int choice) {
    return ~(SIMPLE.length + 4 * choice + 2);
  }

  /** The input that makes the final call at this place. */
  public static int finalCall(int index) {
    return ~(SIMPLE.length + 4 * index + 3);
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

  /** How many states of single processes there are so far. */
  public long localStates() {
    return localStates.stream().mapToLong(ConcurrentInterner::size).sum();
  }

  public long bytes() {
    return LOCAL_STATE_BYTES * localStates() + TRANSITION_BYTES * transitions.sum();
  }

  /** The key under which a local state keeps the outcome of an input at one time. */
  public long keyAt(int input, PhysicalTime time) {
    return (times.idOf(time) + 1L) << 32 | Integer.toUnsignedLong(input);
  }

  /**
   * The true time of a step in the instant {@code nanos}. For a clock that reads the time, it comes
   * some nanoseconds later, after the events that happened before it: a wall clock would otherwise
   * fail with no skew.
   */
  public long timeOfStep(LocalState state, int input, long nanos) {
    return Math.max(
        nanos, Math.max(state.key.busyUntil(), input < 0 ? 0 : messages.get(input).sentAt()));
  }

  /**
   * Calls the protocol for an input that is new to the state, and stores the result in it. If the
   * step depends on the time, the input alone leads to a dead end that shows {@link
   * Observation#READS_TIME}, and the result is stored under {@link #keyAt}.
   *
   * @param time null in a search that keeps no physical time
   */
  public LocalTransition compute(
      int process, LocalState state, int number, @Nullable PhysicalTime time) {
    Input input = decode(number);
    long nanos = time == null ? 0 : timeOfStep(state, number, time.nanos());
    long now = ActiveFaults.EPOCH_NANOS + (time == null ? 0 : nanos + time.offset());
    DrawEnumerator draws = new DrawEnumerator();
    List<Branch> branches = new ArrayList<>();
    Set<List<Object>> untimed = new HashSet<>();
    boolean dependsOnTime = false;
    while (draws.advance()) {
      transitions.increment();
      LocalTransition outcome;
      try {
        DeterminismCheck check =
            new DeterminismCheck(function, process, state.key.process(), input, now);
        Step step = check.run(state.immutable && isImmutable(input), draws.source());
        dependsOnTime |= clockReadsTime || step.readTime();
        if (deadlines != null && step.readTime()) {
          deadlines.probe(late -> check.again(step, now + late));
        }
        StampUse stamps = new StampUse(clockless, process, state.key.process(), input, now);
        if (function.traits().hasClock() && !activity.readsStamps() && stamps.changed(step)) {
          activity.noteStampRead();
        }
        if (dropsStamps && stamps.changes(step)) {
          outcome = LocalTransition.deadEnd(Observation.READS_STAMP);
        } else if (!clockReadsTime && !step.readTime() && check.clockReadsTime(step)) {
          outcome = LocalTransition.deadEnd(Observation.CLOCK_READS_TIME);
        } else {
          long busyUntil = clockReadsTime ? nanos + step.effects().size() : 0;
          outcome = toTransition(process, state.key, input, step, busyUntil);
        }
      } catch (ProtocolException e) {
        failure = String.valueOf(e.getMessage());
        dependsOnTime |= time != null;
        if (function.traits().hasClock()) {
          // Either a stamp made it fail, or the search without stamps finds the failure too.
          activity.noteStampRead();
        }
        // Without its stamps a handler may fail that is right with them.
        outcome =
            LocalTransition.deadEnd(
                dropsStamps ? Observation.READS_STAMP : Observation.HANDLER_FAILS);
      }
      List<Integer> drawn = draws.drawn();
      branches.add(
          new Branch(drawn, outcome, !drawn.isEmpty() && !untimed.add(outcome.withoutTimers())));
    }
    LocalTransition transition =
        branches.get(0).draws().isEmpty()
            ? branches.get(0).transition()
            : LocalTransition.branching(branches, draws.isComplete());
    if (!dependsOnTime) {
      return state.putIfAbsent(number, transition);
    }
    LocalTransition marker = state.putIfAbsent(number, DEPENDS_ON_TIME);
    return time == null ? marker : state.putIfAbsent(keyAt(number, time), transition);
  }

  private static boolean isImmutable(Input input) {
    return !(input instanceof Input.Deliver in) || ValueInspector.isImmutable(in.message());
  }

  private Input decode(int number) {
    if (number >= 0) {
      return messages.get(number).input();
    }
    int index = ~number - SIMPLE.length;
    if (index < 0) {
      return SIMPLE[~number];
    }
    return switch (index % 4) {
      case 0 -> new Input.SendAppMessage(index / 4);
      case 1 -> new Input.Timer(timerName(index / 4));
      case 2 -> new Input.Call(index / 4);
      default -> new Input.FinalCall(index / 4);
    };
  }

  private LocalTransition toTransition(
      int process, LocalStateKey before, Input input, Step step, long busyUntil) {
    long observed = function.traits().hasClock() ? 0 : Observation.CLOCK_UNCHANGED.bit;
    observed |= input instanceof Input.Timer ? Observation.TIMER_FIRES.bit : 0;
    activity.add(step);
    Stamp last = before.lastStamp();
    Stamp carried = input instanceof Input.Deliver in ? in.stamp() : null;
    List<AddressedMessage> sends = new ArrayList<>();
    Set<String> due = new HashSet<>(before.due());
    List<TimerSetting> settings = new ArrayList<>();
    Long number = null;
    long lease = Long.MAX_VALUE;
    for (Effect effect : step.effects()) {

      Stamp stamp = StepStampCheck.stampOf(effect);
      if (stamp != null) {
        observed |= StepStampCheck.observations(process, stamp, last, carried);
        last = stamp;
        carried = null;
      }
      if (effect instanceof Effect.Send send) {
        address(process, send, (observed & Observation.GRANT.bit) != 0, busyUntil, sends);
      } else if (effect instanceof Effect.Ok ok && !ok.f().equals(Event.RELEASE)) {
        boolean lock = function.traits().isLock();
        number =
            ok.f().equals(Event.STAMP) && ok.value() instanceof Number given
                ? (Long) given.longValue()
                : ok.token();
        lease = requireNonNullElse(ok.leaseNanos(), lease);
        observed |= Observation.ANSWER.bit | (lock ? Observation.GRANT.bit : 0);
        if (function.traits().workload() instanceof LockWorkload locks
            && !locks.isExclusive(step.next().client().next().get(0))) {
          // Only exclusive holds are fenced.
          number = null;
        } else {
          observed |= number == null ? Observation.UNNUMBERED.bit : Observation.NUMBERED.bit;
        }
      } else if (isRefusal(before.process(), input, effect)) {
        observed |= Observation.REQUEST_FAILS.bit;
      } else if (effect instanceof Effect.SetTimer timer) {
        settings.add(new TimerSetting(timers.idOf(timer.name()), timer.delayNanos()));
        if (timer.delayNanos() == 0) {
          due.add(timer.name());
        } else {
          due.remove(timer.name());
          observed |= Observation.TIMER.bit;
        }
      }
    }
    due.retainAll(step.next().timers());
    List<Object> orders = ValueInspector.orders(step.next().state());
    int id =
        statesOf(process)
            .idOf(new LocalStateKey(step.next(), last, Set.copyOf(due), orders, busyUntil));
    LocalState next = statesOf(process).get(id);
    boolean calls = input instanceof Input.Call || input instanceof Input.FinalCall;
    return new LocalTransition(
        id,
        next.phase,
        observed | (next.withinBounds ? 0 : Observation.OUT_OF_BOUNDS.bit),
        sendLists.intern(sends),
        calls && before.process().phase() == Phase.IDLE,
        calls && before.process().phase() == Phase.HOLDING,
        number,
        List.copyOf(settings),
        lease,
        clientEventsOf(process, step),
        null);
  }

  /** Whether the service turns down a call that must succeed when it is alone. */
  private boolean isRefusal(ProcessState before, Input input, Effect effect) {
    if (!(effect instanceof Effect.Fail || effect instanceof Effect.Info)
        || input == Input.Simple.GIVE_UP
        || input instanceof Input.FinalCall) {
      return false;
    }
    Client client = before.client();
    Invocation call =
        input instanceof Input.Call made
            ? client.next().get(made.choice())
            : requireNonNull(client.open()).invocation();
    return function.traits().workload().succeedsAlone(call);
  }

  private @Nullable ClientEvents clientEventsOf(int process, Step step) {
    List<Effect> events =
        step.effects().stream()
            .filter(
                effect ->
                    effect instanceof Effect.Invoke
                        || effect instanceof Effect.Ok
                        || effect instanceof Effect.Fail
                        || effect instanceof Effect.Info
                        || effect instanceof Effect.Crash)
            .toList();
    return events.isEmpty() ? null : clientEvents.intern(Map.entry(process, events));
  }

  private void address(
      int from, Effect.Send send, boolean afterGrant, long sentAt, List<AddressedMessage> out) {
    Input.Deliver input = new Input.Deliver(from, send.message(), send.stamp());
    int message =
        messages.idOf(new MessageKey(input, ValueInspector.orders(send.message()), sentAt));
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
