package dev.beforehand.harness.search;

import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationScope;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Measures a simulated run by the model checker's bounds. Where the two count differently, the run
 * gets the lower count, so that a bound rules it out only if it surely does.
 */
final class RunBounds {
  private final Map<Bound, Long> needed = new EnumMap<>(Bound.class);

  private RunBounds() {
    Arrays.stream(Bound.values()).forEach(bound -> needed.put(bound, 0L));
  }

  /**
   * The least value of each bound that allows the run. For the tick, it is 0.
   *
   * @param timed whether delays, pauses, partitions and skews count as faults
   */
  static Bounds of(Run run, boolean timed) {
    Schedule schedule = Objects.requireNonNull(run.schedule());
    RunBounds bounds = new RunBounds();
    bounds.countMoves(schedule);
    bounds.countTimers(run.trace(), schedule.nodes(), bounds.measureMessages(run.trace()));
    bounds.measureTimes(run.trace(), schedule.nodes());
    long slowing =
        run.history().faults().stream()
            .filter(
                placed ->
                    ExplorationScope.SLOWING.stream()
                        .anyMatch(kind -> placed.fault().is(kind.toString())))
            .count();
    bounds.atLeast(Bound.FAULTS, run.history().faults().size() - (timed ? 0 : slowing));
    // A fault may lift the limits on delays and holds, and a run that rests on no time fits any.
    if (!schedule.restsOnTime() || slowing > 0) {
      bounds.needed.put(Bound.MAX_DELAY, 0L);
      bounds.needed.put(Bound.MAX_HOLD, 0L);
    }
    return new Bounds(bounds.needed)
        .with(
            Bound.HORIZON,
            schedule.restsOnTime() ? bounds.needed.getOrDefault(Bound.HORIZON, 0L) : 0);
  }

  private void countMoves(Schedule schedule) {
    atLeast(Bound.PROCESSES, schedule.nodes());
    int[] requests = new int[schedule.nodes()];
    for (Move move : schedule.moves()) {
      if (move.kind() == Move.Kind.REQUEST) {
        atLeast(Bound.REQUESTS, ++requests[move.process()]);
        needed.merge(Bound.TOTAL_REQUESTS, 1L, Long::sum);
      } else if (move.kind() == Move.Kind.LOCAL || move.kind() == Move.Kind.TELL) {
        needed.merge(Bound.APP_MESSAGES, 1L, Long::sum);
      }
    }
  }

  /** Counts the timers that have a length, as early ones or as timeouts in a row. */
  private void countTimers(List<TracedStep> steps, int nodes, BitSet withMessages) {
    List<Phase> phases = new ArrayList<>(Collections.nCopies(nodes, Phase.IDLE));
    Map<List<Object>, Long> lengths = new HashMap<>();
    long timeouts = 0;
    for (int i = 0; i < steps.size(); i++) {
      TracedStep step = steps.get(i);
      if (step.input() instanceof Input.Timer timer
          && lengths.getOrDefault(List.<Object>of(step.process(), timer.name()), 0L) > 0) {
        if (phases.contains(Phase.WAITING)
            && !phases.contains(Phase.HOLDING)
            && !withMessages.get(i)) {
          atLeast(Bound.TIMEOUTS, ++timeouts);
        } else {
          needed.merge(Bound.EARLY_TIMERS, 1L, Long::sum);
        }
      }
      for (Effect effect : step.step().effects()) {
        if (effect instanceof Effect.SetTimer timer) {
          lengths.put(List.of(step.process(), timer.name()), timer.delayNanos());
        } else if (effect instanceof Effect.Ok
            || effect instanceof Effect.Fail
            || effect instanceof Effect.Info) {
          timeouts = 0;
        }
      }
      phases.set(step.process(), step.step().next().phase());
    }
  }

  /**
   * Measures the delays, and returns the steps during which a message is on its way. A message is
   * taken for the latest equal one of its sender.
   */
  private BitSet measureMessages(List<TracedStep> steps) {
    BitSet withMessages = new BitSet();
    Map<List<Object>, Integer> sentIn = new HashMap<>();
    for (int i = 0; i < steps.size(); i++) {
      TracedStep step = steps.get(i);
      if (step.input() instanceof Input.Deliver in) {
        int sent = sentIn.getOrDefault(List.of(in.from(), in.message()), i);
        withMessages.set(Math.min(sent + 1, i), i);
        atLeast(Bound.MAX_DELAY, step.time() - steps.get(sent).time());
      }
      for (Effect effect : step.step().effects()) {
        if (effect instanceof Effect.Send send) {
          sentIn.put(List.of(step.process(), send.message()), i);
        }
      }
    }
    return withMessages;
  }

  private void measureTimes(List<TracedStep> steps, int nodes) {
    Map<Integer, Long> heldSince = new HashMap<>();
    for (TracedStep step : steps) {
      heldSince.values().forEach(since -> atLeast(Bound.MAX_HOLD, step.time() - since));
      if (step.step().next().phase() == Phase.HOLDING) {
        heldSince.putIfAbsent(step.process(), step.time());
      } else {
        heldSince.remove(step.process());
      }
      // The model checker's time begins with the first step after the start.
      atLeast(Bound.HORIZON, step.time() - steps.get(Math.min(nodes, steps.size() - 1)).time());
    }
  }

  private void atLeast(Bound bound, long value) {
    needed.merge(bound, value, Math::max);
  }
}
