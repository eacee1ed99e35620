package dev.beforehand.explore;

import dev.beforehand.explore.system.ExploredRun;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells whether a run without time fires its timers in an order that their lengths allow. */
final class TimerOrder {
  private TimerOrder() {}

  /**
   * Whether no timer fires while one that is due sooner waits, unless a pause of that one's process
   * explains it.
   */
  static boolean isKept(ExplorationContext context, ExploredRun run) {
    List<Move> moves = run.moves();
    int last = moves.stream().map(Move::kind).toList().lastIndexOf(Move.Kind.TIMER);
    if (last < 0) {
      return true;
    }
    // The last timer's own step is left out, as its handler may be one that never returns.
    List<TracedStep> steps =
        new ScheduleReplayer(
                context.function(), new Header(List.of(), false, Map.of()), SimulationMode.FAST)
            .paced()
            .run(
                new Schedule(
                    run.nodes(),
                    moves.subList(0, last),
                    0,
                    Ending.UNSETTLED,
                    false,
                    false,
                    run.firstDraws()))
            .trace();
    boolean pauses = context.faults().contains(FaultKind.PAUSE);
    Map<PendingTimer, Long> due = new HashMap<>();
    for (TracedStep step : steps) {
      if (step.input() instanceof Input.Timer timer
          && !isNext(new PendingTimer(step.process(), timer.name()), due, pauses)) {
        return false;
      }
      for (Effect effect : step.step().effects()) {
        if (effect instanceof Effect.SetTimer timer) {
          due.put(new PendingTimer(step.process(), timer.name()), step.time() + timer.delayNanos());
        }
      }
      due.keySet()
          .removeIf(
              timer ->
                  timer.process() == step.process()
                      && !step.step().next().timers().contains(timer.name()));
    }
    return isNext(
        new PendingTimer(moves.get(last).process(), String.valueOf(moves.get(last).timer())),
        due,
        pauses);
  }

  private record PendingTimer(int process, String name) {}

  private static boolean isNext(PendingTimer fired, Map<PendingTimer, Long> due, boolean pauses) {
    long time = due.getOrDefault(fired, 0L);
    return due.entrySet().stream()
        .noneMatch(
            other ->
                other.getValue() < time
                    && (!pauses || other.getKey().process() == fired.process()));
  }
}
