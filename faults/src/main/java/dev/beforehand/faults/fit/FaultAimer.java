package dev.beforehand.faults.fit;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.RecordFields;
import dev.beforehand.faults.run.StepKinds;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.histories.Event;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Moves a fault to just after a step of a dry run, and onto that step's process. A run is the same
 * as its dry run until the fault begins, so this hits windows that a random time would miss.
 */
public final class FaultAimer {
  private static final int LONG_RUN_STEPS = 60;

  private final List<TracedStep> steps;
  // The groups of steps, by whether changes of state tell them apart too.
  private final Map<Boolean, List<List<TracedStep>>> groupings = new HashMap<>();
  private final List<TracedStep> grants = new ArrayList<>();
  private @Nullable TracedStep grantOfLongestHold;
  private final int nodes;

  /**
   * Aims at the steps from this time on, or at all if there are none. The trace must not be empty.
   */
  public FaultAimer(List<TracedStep> trace, int nodes, long from) {
    int first = 0;
    while (first < trace.size() && trace.get(first).time() < from) {
      first++;
    }
    this.steps = trace.subList(first < trace.size() ? first : 0, trace.size());
    this.nodes = nodes;
    @Nullable TracedStep[] holds = new TracedStep[nodes];
    long longest = 0;
    for (TracedStep step : steps) {
      for (Effect effect : step.step().effects()) {
        if (effect instanceof Effect.Ok ok) {
          TracedStep grant = holds[step.process()];
          if (!ok.f().equals(Event.RELEASE)) {
            grants.add(step);
            holds[step.process()] = step;
          } else if (grant != null && step.time() - grant.time() > longest) {
            longest = step.time() - grant.time();
            grantOfLongestHold = grant;
          }
        }
      }
    }
  }

  /**
   * Groups the steps by their effects, and if asked, by the fields of the state that they changed.
   */
  private List<List<TracedStep>> kinds(boolean byChanges) {
    Map<Integer, List<TracedStep>> kinds = new LinkedHashMap<>();
    @Nullable Object[] states = new Object[nodes];
    for (TracedStep step : steps) {
      Object before = states[step.process()];
      Object after = step.step().next().state();
      states[step.process()] = after;
      int kind = byChanges && before != null ? RecordFields.hashOfChanges(before, after) : 0;
      for (Effect effect : step.step().effects()) {
        kind = 31 * kind + kindOf(effect);
      }
      kinds.computeIfAbsent(kind, any -> new ArrayList<>()).add(step);
    }
    return List.copyOf(kinds.values());
  }

  private static int kindOf(Effect effect) {
    if (effect instanceof Effect.Send send) {
      return StepKinds.ofMessage(send.message());
    }
    if (effect instanceof Effect.Receive receipt) {
      return StepKinds.ofMessage(receipt.message());
    }
    return effect.getClass().getName().hashCode();
  }

  /** The fault at the time of any step, on the processes that it has. */
  public Fault scatter(Fault fault, SplittableRandom random) {
    return fault.during(any(steps, random).time(), fault.durationNanos());
  }

  /** The fault right after a grant, a step of some kind, however rare that is, or any step. */
  public Fault aim(Fault fault, SplittableRandom random) {
    int choice = random.nextInt(4);
    TracedStep step =
        choice == 0 && !grants.isEmpty()
            ? anyGrant(random)
            : choice == 1 ? any(steps, random) : anyKindOfStep(random);
    boolean atGrant = choice == 0;
    if (atGrant && answersWithoutHold(step) && random.nextInt(3) > 0) {
      // A client that holds nothing is done. What matters is whether its server can keep its word.
      step = causeOf(step);
      atGrant = false;
    }
    // The process that granted the lock is as good a target as the one that holds it.
    int process =
        atGrant && step.input() instanceof Input.Deliver cause && random.nextInt(3) == 0
            ? cause.from()
            : step.process();
    int shift = fault.process() == Fault.ANY ? 0 : nodes + process - fault.process();
    int peer = fault.peer() == Fault.ANY ? Fault.ANY : (fault.peer() + shift) % nodes;
    // Now and then any fault begins with the step, and so strikes just before it.
    boolean before = actsOnSending(fault) || random.nextInt(3) == 0;
    return fault
        .on(fault.process() == Fault.ANY ? Fault.ANY : process, peer, fault.group())
        .during(step.time() + (before ? 0 : 1), fault.durationNanos());
  }

  private static boolean answersWithoutHold(TracedStep step) {
    return step.step().effects().stream()
        .anyMatch(effect -> effect instanceof Effect.Ok ok && !ok.f().equals(Event.ACQUIRE));
  }

  /** The step that sent the message which this one receives, or else this one. */
  private TracedStep causeOf(TracedStep step) {
    TracedStep cause = step;
    if (step.input() instanceof Input.Deliver delivery) {
      for (TracedStep earlier : steps) {
        if (earlier.time() > step.time()) {
          break;
        }
        if (earlier.process() == delivery.from() && sends(earlier, delivery.message())) {
          cause = earlier;
        }
      }
    }
    return cause;
  }

  private static boolean sends(TracedStep step, Object message) {
    return step.step().effects().stream()
        .anyMatch(effect -> effect instanceof Effect.Send send && send.message() == message);
  }

  /**
   * Whether the fault must begin with a step to meet what the step sends. The others must begin
   * after it: a partition acts as messages arrive, and would hold back the one that causes the
   * step.
   */
  static boolean actsOnSending(Fault fault) {
    return Fault.affectsLinks(fault.kind()) && fault.kind() != FaultKind.PARTITION;
  }

  /** A step of some kind, however rare that is. */
  TracedStep anyKindOfStep(SplittableRandom random) {
    return any(anyKind(random), random);
  }

  TracedStep grantOrAnyKindOfStep(SplittableRandom random) {
    return !grants.isEmpty() && random.nextInt(3) > 0 ? anyGrant(random) : anyKindOfStep(random);
  }

  private TracedStep anyGrant(SplittableRandom random) {
    return grantOfLongestHold != null && random.nextBoolean()
        ? grantOfLongestHold
        : any(grants, random);
  }

  private List<TracedStep> anyKind(SplittableRandom random) {
    boolean isLong = steps.size() > LONG_RUN_STEPS * nodes;
    // In a long run, only what the state shows can tell the one step that matters from the rest.
    List<List<TracedStep>> byKind =
        groupings.computeIfAbsent(isLong || random.nextInt(4) == 0, this::kinds);
    List<TracedStep> kind = any(byKind, random);
    // What is common in a long run happens in the short ones too.
    for (int more = isLong ? 2 : 0; more > 0; more--) {
      List<TracedStep> other = any(byKind, random);
      kind = other.size() < kind.size() ? other : kind;
    }
    // Much is decided once and for all, the first time that it happens.
    return random.nextInt(4) == 0 ? kind.subList(0, Math.min(kind.size(), nodes)) : kind;
  }

  /**
   * The fault ending within {@code margin} of when a timer runs out, if one does before {@code
   * reach} has passed.
   */
  Fault endAtTimer(Fault fault, long reach, long margin, SplittableRandom random) {
    List<Long> dues = new ArrayList<>();
    for (TracedStep step : steps) {
      if (step.time() > fault.startNanos() + margin) {
        break;
      }
      for (Effect effect : step.step().effects()) {
        long left =
            effect instanceof Effect.SetTimer timer
                ? step.time() + timer.delayNanos() - fault.startNanos()
                : 0;
        if (left > margin && left < reach) {
          dues.add(left);
        }
      }
    }
    // The timers that were set last are the likeliest to be running still.
    return dues.isEmpty()
        ? fault
        : fault.during(
            fault.startNanos(),
            any(dues.subList(Math.max(0, dues.size() - nodes), dues.size()), random)
                - margin
                + new DurationRange(0, 2 * margin).draw(random));
  }

  private static <T> T any(List<T> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
