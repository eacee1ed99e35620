package dev.beforehand.harness.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.explore.ExplorationResult;
import dev.beforehand.explore.ExplorationResult.Counterexample;
import dev.beforehand.explore.process.ProtocolActivity;
import dev.beforehand.explore.system.ExploredRun;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.History;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the model checker's result into an outcome. A counterexample counts only once the simulator
 * has replayed it and the history checker has judged it.
 */
record CounterexampleReplayer(TestTarget target, Set<FaultKind> faults) {

  Outcome outcome(ExplorationResult explored) {
    Map<String, Finding> findings = new LinkedHashMap<>();
    List<Failure> failures = new ArrayList<>();
    explored
        .answers()
        .forEach(
            (property, answer) -> {
              Counterexample example = answer.counterexample();
              JudgedRun replayed = example == null ? null : replayAndJudge(property, example);
              Finding seen = replayed == null ? null : replayed.result().findings().get(property);
              if (replayed != null
                  && replayed.run().doubt() == null
                  && seen != null
                  && seen.verdict() == Verdict.VIOLATED) {
                failures.add(target.failure(property, replayed, null));
                findings.put(property, seen);
              } else if (seen != null
                  && seen.verdict() == Verdict.UNKNOWN
                  && target.property(property) instanceof Monitor) {
                findings.put(
                    property, Finding.unknown("a run may violate it, but " + seen.reason()));
              } else {
                findings.put(property, answer.finding());
              }
            });

    Map<String, Long> stats = new LinkedHashMap<>();
    stats.put("states", explored.states());
    stats.put("depth", (long) explored.depth());
    Outcome.Conditions conditions =
        target.conditions(faults, explored.bounds(), TestMethod.EXHAUSTIVE);
    ProtocolActivity activity = explored.activity();
    SearchCoverage coverage =
        CoverageCounter.ofExploration(
            target.subject().protocol(),
            activity.labelsSent,
            activity.timersSet,
            activity.timersFired);
    return new Outcome(conditions, findings, failures, Map.of(), coverage, null, stats);
  }

  private JudgedRun replayAndJudge(String property, Counterexample example) {
    TestTarget focused = target.withFirst(property);
    Run run = withSlowingFault(focused, example.run(), replay(focused, example));
    Result result = judge(focused, run, property, example.claim());
    return new JudgedRun(run.withHistory(result.history()), result, null);
  }

  private static Run replay(TestTarget focused, Counterexample example) {
    ExploredRun path = example.run();
    ScheduleReplayer exact = focused.replayerWithStates(path.nodes());
    Schedule schedule =
        new Schedule(
            path.nodes(),
            path.moves(),
            0,
            example.settled() ? Ending.SETTLED : Ending.UNSETTLED,
            false,
            path.timed(),
            path.firstDraws());
    Run run = focused.watch(() -> (path.timed() ? exact : exact.paced()).run(schedule));
    if (path.loneRequests() == 0 || !example.settled()) {
      return run;
    }
    // Only now are the times known, from which the history's end says how long the clients asked
    // alone.
    Schedule made = requireNonNull(run.schedule());
    List<Move> requests =
        made.moves().stream().filter(move -> move.kind() == Move.Kind.REQUEST).toList();
    long began = requests.get(requests.size() - path.loneRequests()).time();
    long end = made.moves().get(made.moves().size() - 1).time();
    Ending refused = new Ending(Ending.State.SETTLED, end, end - began, null);
    return focused.watch(
        () ->
            exact.run(
                new Schedule(
                    made.nodes(),
                    made.moves(),
                    made.events(),
                    refused,
                    made.restsOnTime(),
                    made.exactClocks(),
                    made.firstDraws())));
  }

  /**
   * Where messages take any time, the fault that let a timer outrun one shows in no move, so the
   * history is told of it.
   */
  private Run withSlowingFault(TestTarget focused, ExploredRun path, Run run) {
    Optional<FaultKind> cause =
        Stream.of(FaultKind.DELAY, FaultKind.PARTITION, FaultKind.PAUSE)
            .filter(faults::contains)
            .findFirst();
    if (cause.isEmpty()
        || !path.outrunsMessages()
        || run.doubt() != null
        || run.history().ending().error() != null) {
      return run;
    }
    Schedule schedule = requireNonNull(run.schedule());
    List<Move> moves = new ArrayList<>(schedule.moves());
    AppliedFault fault =
        new AppliedFault(
            cause.get().toString(),
            run.history().processes(),
            null,
            0L,
            moves.get(moves.size() - 1).time(),
            "messages took longer than a timer allowed for");
    moves.add(0, new Move(Move.Kind.NOTE, 0, 0, 0, 0, 0, null, fault));
    Schedule noted =
        new Schedule(
            path.nodes(),
            moves,
            schedule.events(),
            schedule.ending(),
            true,
            schedule.exactClocks(),
            schedule.firstDraws());
    return focused.watch(() -> focused.replayerWithStates(path.nodes()).run(noted));
  }

  /** The history checker's result, with the search's own claim where a history cannot show it. */
  private static Result judge(
      TestTarget focused, Run run, String property, @Nullable String claim) {
    History history = run.history();
    Result result = focused.judge(run, null).result();
    if (claim == null || result.verdict(property) == Verdict.VIOLATED) {
      return result;
    }
    List<Integer> last = history.size() == 0 ? List.of() : List.of(history.size() - 1);
    Map<String, Finding> findings = new LinkedHashMap<>();
    findings.put(
        property, Finding.violated(new Violation(property, claim, new Witness.Events(last))));
    result.findings().forEach(findings::putIfAbsent);
    return new Result(result.analysis(), findings);
  }
}
