package dev.beforehand.harness.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.explore.ExplorationResult;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import dev.beforehand.reports.TestMethod;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the model checker's result into an outcome. A counterexample counts only once the simulator
 * has replayed it and the history checker has judged it.
 */
public record CounterexampleReplayer(TestTarget target, int nodes, Set<FaultKind> faults) {
  private static final Set<FaultKind> SLOWING =
      EnumSet.of(FaultKind.DELAY, FaultKind.PAUSE, FaultKind.PARTITION, FaultKind.SKEW);

  public Outcome outcome(ExplorationResult explored) {
    Map<String, Finding> findings = new LinkedHashMap<>();
    List<Failure> failures = new ArrayList<>();
    explored
        .answers()
        .forEach(
            (property, answer) -> {
              findings.put(property, answer.finding());
              ExplorationResult.Counterexample example = answer.counterexample();
              if (example == null) {
                return;
              }
              TestTarget focused = naming(property).withFirst(property);
              Run run = replay(focused, example);
              if (blamesTime(property, run)) {
                Optional<FaultKind> cause = faults.stream().filter(SLOWING::contains).findFirst();
                if (cause.isEmpty()) {
                  findings.put(
                      property,
                      Finding.unknown(
                          "it fails if timers run out at any moment, but the protocol relies on their"
                              + " lengths, which only the simulator keeps to"));
                  return;
                }
                run = withNote(focused, run, cause.get());
              }
              Result result = judge(focused, run, property, example.claim());
              if (run.doubt() == null && result.verdict(property) == Verdict.VIOLATED) {
                Failure failure = target.failure(property, new JudgedRun(run, result, null), null);
                failures.add(failure);
                findings.put(property, failure.finding());
              }
            });
    Map<String, Long> stats = new LinkedHashMap<>();
    stats.put("states", explored.states());
    stats.put("depth", (long) explored.depth());
    Outcome.Conditions conditions =
        target.conditions(faults, explored.bounds(), TestMethod.EXHAUSTIVE);
    return target.withExcuses(
        new Outcome(conditions, findings, failures, Map.of(), SearchCoverage.NOTHING, null, stats),
        faults,
        null);
  }

  /**
   * The target, with an invariant among its properties. A saved history or replay then names it,
   * and is not taken to hold by a checker that cannot judge it.
   */
  private TestTarget naming(String property) {
    if (property.equals(Checker.HANDLERS) || target.propertyNames().contains(property)) {
      return target;
    }
    List<Property> all = new ArrayList<>(target.properties());
    all.add(Checker.listed(property));
    return new TestTarget(target.subject(), all, target.handlerLimit());
  }

  private Run replay(TestTarget focused, ExplorationResult.Counterexample example) {
    Ending ending = example.settled() ? Ending.SETTLED : Ending.UNSETTLED;
    Schedule schedule = new Schedule(nodes, example.moves(), 0, ending, false);
    return focused.watch(() -> focused.narratedReplay(nodes).paced().run(schedule));
  }

  /**
   * Whether the run has a timer run out, and the property is one that the protocol ties to time.
   */
  private boolean blamesTime(String property, Run run) {
    Traits traits = target.subject().traits();
    boolean restsOnTime =
        (traits.isTimed() && !property.equals(Checker.HANDLERS))
            || !traits
                .excuses(property, SLOWING.stream().map(FaultKind::toString).toList())
                .equals(traits.excuses(property, List.of()));
    return restsOnTime
        && requireNonNull(run.schedule()).moves().stream()
            .anyMatch(move -> move.kind() == Move.Kind.TIMER);
  }

  /** A fault that only slows things down shows in no move, so the history is told of it. */
  private Run withNote(TestTarget focused, Run run, FaultKind kind) {
    Schedule schedule = requireNonNull(run.schedule());
    List<Move> moves = new ArrayList<>(schedule.moves());
    AppliedFault fault =
        new AppliedFault(
            kind.toString(),
            run.history().processes(),
            null,
            0L,
            moves.get(moves.size() - 1).time(),
            "steps and messages took any time, whatever the timers allowed for");
    moves.add(0, new Move(Move.Kind.NOTE, 0, 0, 0, 0, 0, null, fault));
    Schedule noted = new Schedule(nodes, moves, schedule.events(), schedule.ending(), true);
    return focused.watch(() -> focused.narratedReplay(nodes).run(noted));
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
