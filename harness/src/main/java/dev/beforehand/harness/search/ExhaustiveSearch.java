package dev.beforehand.harness.search;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.explore.ExplorationResult;
import dev.beforehand.explore.ModelChecker;
import dev.beforehand.explore.ModelChecker.Lead;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.replay.ReplayJson;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.text.TextTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One exploration: first the usual simulated search, which gets much further than any scope, and
 * then the model checker. So nothing is proved that the simulator has refuted, unless the user's
 * bounds rule that run out.
 */
public final class ExhaustiveSearch {
  private static final Comparator<Failure> SIMPLER =
      Comparator.<Failure>comparingInt(failure -> failure.history().faults().size())
          .thenComparingInt(failure -> failure.history().size());
  private static final List<Bound> DURATIONS =
      List.of(Bound.MAX_DELAY, Bound.MAX_HOLD, Bound.HORIZON);
  // The simulation keeps to the processes and requests that were given by itself.
  private static final List<Bound> COUNTS =
      List.of(Bound.FAULTS, Bound.APP_MESSAGES, Bound.EARLY_TIMERS, Bound.TIMEOUTS);

  private final long began = System.nanoTime();
  private final TestTarget target;
  private final ModelChecker.Question question;
  private final ExplorationSettings settings;
  private final List<Lead> leads = new ArrayList<>();
  private final Map<String, Failure> failures = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  /** A search that is made once. */
  public ExhaustiveSearch(
      TestTarget target, ModelChecker.Question question, ExplorationSettings settings) {
    this.target = target;
    this.question = question;
    this.settings = settings;
  }

  /**
   * Simulates, unless a budget of 0 asks for the first scope alone, and explores.
   *
   * @param keepsBudget whether to spend all of it even on a protocol that has broken a promise
   */
  public Outcome run(Supplier<Outcome> simulation, boolean keepsBudget, int threads) {
    if (settings.budget() == 0) {
      return withFailures(explore(settings, threads), "explored");
    }
    Outcome simulated = simulation.get();
    simulated.failures().forEach(this::weigh);
    String runs = TextFormat.count(simulated.coverage().runs(), "simulated run");
    if (failures.containsKey(Checker.HANDLERS)) {
      return withFailures(simulated, "not explored, after " + runs);
    }
    boolean brief =
        !keepsBudget && failures.values().stream().anyMatch(any -> any.excuses().isEmpty());
    Outcome explored = explore(brief ? settings.brief() : settings, threads);
    if (brief && !failures.keySet().containsAll(explored.findings().keySet())) {
      notes.add(
          "As a promise is broken, the other properties got an eighth of the budget. Give a budget to spend more.");
    }
    return withFailures(explored, "explored, after " + runs);
  }

  /** Keeps a simulated failure as a lead, and as the verdict unless a bound rules it out. */
  private void weigh(Failure failure) {
    Bounds given = settings.given();
    List<Bound> chosen =
        Stream.concat(COUNTS.stream(), DURATIONS.stream()).filter(given::has).toList();
    Optional<Schedule> schedule = ReplayJson.scheduleOf(failure.replayFile());
    Optional<String> excluding = Optional.empty();
    // To measure a handler's failure may be to wait for it again.
    if (schedule.isPresent()
        && !(chosen.isEmpty() && failure.property().equals(Checker.HANDLERS))) {
      Run run =
          target.watch(
              () ->
                  new ScheduleReplayer(question.function(), Header.NONE, SimulationMode.FAST)
                      .run(schedule.get()));
      boolean timed =
          target.subject().traits().isTimed()
              || given.has(Bound.TICK)
              || DURATIONS.stream().anyMatch(given::has);
      Bounds needed = RunBounds.of(run, timed);
      excluding =
          run.trace().stream()
                  .allMatch(step -> question.function().isWithinBounds(step.step().next()))
              ? chosen.stream()
                  .filter(bound -> needed.get(bound) > given.get(bound))
                  .map(bound -> "the bound on " + bound.noun)
                  .findFirst()
              : Optional.of("the protocol's own bounds");
      leads.add(new Lead(failure.property(), needed, excluding.isEmpty()));
    }
    if (excluding.isEmpty()) {
      failures.put(failure.property(), failure);
    }
    notes.add(
        "The simulation violated "
            + failure.property()
            + (failure.seed() == null ? "" : " with seed " + failure.seed())
            + excluding.map(bound -> ", but in a run beyond " + bound).orElse("")
            + ".");
  }

  private Outcome explore(ExplorationSettings limits, int threads) {
    ExplorationResult result =
        ModelChecker.explore(question, leads, limits, threads, target.handlerLimit(), began);
    for (ExplorationResult.ScopeTable table : result.tables()) {
      notes.add(table.title() + ":");
      notes.addAll(TextTable.of(table.rows()));
    }
    return new CounterexampleReplayer(target, question.faults()).outcome(result);
  }

  /** The outcome with the simulated failures, or with its own where those are no simpler. */
  private Outcome withFailures(Outcome outcome, String heading) {
    outcome
        .failures()
        .forEach(
            own ->
                failures.merge(
                    own.property(),
                    own,
                    (simulated, same) -> SIMPLER.compare(simulated, own) < 0 ? simulated : own));
    Map<String, Finding> findings = new LinkedHashMap<>(outcome.findings());
    failures.forEach((property, failure) -> findings.put(property, failure.finding()));
    String scopes = outcome.conditions().setup();
    Outcome.Conditions test =
        target.conditions(
            question.faults(), scopes.isEmpty() ? heading : scopes, TestMethod.EXHAUSTIVE);
    return target.withExcuses(
        new Outcome(
            test.describedAs(heading, notes),
            findings,
            findings.keySet().stream().filter(failures::containsKey).map(failures::get).toList(),
            Map.of(),
            outcome.coverage(),
            null,
            outcome.conditions().method() == TestMethod.EXHAUSTIVE
                ? outcome.stats()
                : Map.of("states", 0L)),
        question.faults(),
        null);
  }
}
