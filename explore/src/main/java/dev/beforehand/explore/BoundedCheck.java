package dev.beforehand.explore;

import static dev.beforehand.explore.CheckedProperty.EXCLUSION;
import static dev.beforehand.explore.CheckedProperty.ORDER;
import static dev.beforehand.explore.process.Observation.TWO_HOLDERS;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.explore.BreadthFirstSearch.SearchExtent;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.linear.WorkloadModel;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationScope;
import dev.beforehand.explore.system.ObservedMonitor;
import dev.beforehand.explore.system.StateSchema;
import dev.beforehand.explore.system.StateSchema.Tracked;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.workloads.LockWorkload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides properties for one scope. It runs one main search, and then further ones, with more
 * tracked in each state, only where the first leaves a gap in a proof.
 */
final class BoundedCheck {
  /**
   * What the searches of a scope found.
   *
   * @param main how far the main search came
   * @param finished whether no search met a limit
   * @param observed the mask of all observations
   * @param cost the work of all searches, in states
   */
  record CheckedScope(
      Bounds bounds,
      Map<String, PropertyAnswer> answers,
      SearchExtent main,
      boolean finished,
      long observed,
      long cost) {
    boolean saw(Observation observation) {
      return (observed & observation.bit) != 0;
    }

    /** A scope about which nothing is known. */
    static CheckedScope unchecked(Bounds bounds) {
      return new CheckedScope(bounds, Map.of(), new SearchExtent(0, 0, false, null), false, 0, 0);
    }
  }

  private final ExplorationContext context;
  private final List<Property> properties;
  private final List<StateCondition> conditions;
  private final List<ObservedMonitor> monitors = new ArrayList<>();
  private final ExplorationScope scope;
  private final TransitionCache transitions;
  private final ExplorationVerdicts verdicts;
  private final Map<CheckedProperty, SearchExtent> extents = new EnumMap<>(CheckedProperty.class);
  private final @Nullable Model<?, ?> model;
  private final Abstraction abstraction;
  private final long budget;
  private final boolean mustFinish;
  private long cost;
  private boolean finished = true;

  /**
   * A check that gives up once its searches have cost the budget, or if it must finish to be of
   * use, once it seems that they will.
   */
  BoundedCheck(
      ExplorationContext context,
      Abstraction abstraction,
      Bounds bounds,
      List<Property> properties,
      long budget,
      boolean mustFinish) {
    this.mustFinish = mustFinish;
    this.context = context;
    this.properties = properties;
    this.conditions =
        properties.stream()
            .filter(StateCondition.class::isInstance)
            .map(StateCondition.class::cast)
            .toList();
    for (Property property : properties) {
      if (property instanceof Monitor<?> monitor) {
        int index = conditions.size() + 2 * monitors.size();
        monitors.add(
            new ObservedMonitor(
                monitor, Observation.ofInvariant(index), Observation.ofInvariant(index + 1)));
      }
    }
    this.scope = abstraction.scope(bounds, conditions.stream().map(BoundedCheck::sought).toList());
    this.transitions = abstraction.transitions(bounds.count(Bound.PROCESSES));
    this.verdicts = new ExplorationVerdicts(scope.traits());
    this.abstraction = abstraction;
    this.budget = budget;
    this.model =
        properties.stream()
            .filter(Linearizable.class::isInstance)
            .findFirst()
            .map(
                any ->
                    WorkloadModel.of(
                        (Linearizable) any, scope.traits(), bounds.count(Bound.PROCESSES)))
            .orElse(null);
  }

  /**
   * The search looks for a state in which an invariant is false, or a condition to reach is true.
   */
  private static Predicate<List<ProcessState>> sought(StateCondition condition) {
    return processes -> condition.isTrueOf(processes) == StateCondition.isReachability(condition);
  }

  /** The mask of the observations that end a search. It can grow as the protocol shows more. */
  private long stops() {
    return Observation.FATAL | abstraction.outdatedBy();
  }

  CheckedScope run() {
    Set<CheckedProperty> open = EnumSet.noneOf(CheckedProperty.class);
    properties.forEach(property -> CheckedProperty.of(property).ifPresent(open::add));
    open.removeIf(check -> !check.suits(scope.traits()));
    SearchExtent extent = decide(open);
    if (extent.complete() && !verdicts.saw(stops())) {
      closeProofGaps(open);
    }
    shortenOvertaking();
    Map<String, PropertyAnswer> answers = new LinkedHashMap<>();
    if (verdicts.saw(Observation.HANDLER_FAILS)) {
      answers.put(Checker.HANDLERS, verdicts.onHandlers(transitions.failure()));
    }
    for (Property property : properties) {
      answers.put(
          property.name(),
          property instanceof StateCondition condition
              ? verdicts.on(condition, conditions.indexOf(condition), extent)
              : answer(property, extent));
    }
    return new CheckedScope(scope.bounds(), answers, extent, finished, verdicts.seen(), cost);
  }

  /**
   * Searches until every open property is violated or no state is left, and removes the violated
   * ones. When one that needs tracking is violated, the others start again without that, on far
   * fewer states.
   */
  private SearchExtent decide(Set<CheckedProperty> open) {
    long invariants = 0;
    for (int i = 0; i < conditions.size(); i++) {
      invariants |= Observation.ofInvariant(i);
    }
    for (ObservedMonitor observed : monitors) {
      invariants |= observed.violated();
    }
    while (true) {
      Set<Tracked> tracked = EnumSet.noneOf(Tracked.class);
      long wanted = invariants;
      long trackedViolations = 0;
      for (CheckedProperty check : open) {
        check.tracked().ifPresent(tracked::add);
        wanted |= check.violation.bit;
        trackedViolations |= check.tracked().isPresent() ? check.violation.bit : 0;
      }
      SearchExtent extent = search(open, tracked, monitors, wanted, trackedViolations);
      open.removeIf(check -> verdicts.saw(check.violation));
      boolean stopped = extent.complete() || extent.limit() != null || verdicts.saw(stops());
      if (stopped || !verdicts.saw(trackedViolations) || (open.isEmpty() && invariants == 0)) {
        return extent;
      }
    }
  }

  /** Some proofs have a gap that is costly to close, so that is done only where it may matter. */
  private void closeProofGaps(Set<CheckedProperty> open) {
    if (!scope.traits().isTimed()) {
      if (needsReleases()
          && !verdicts.saw(TWO_HOLDERS)
          && scope.traits().workload() instanceof LockWorkload locks
          && locks.isMutex()) {
        searchAgain(open, EnumSet.of(EXCLUSION, ORDER), TWO_HOLDERS, Tracked.RELEASES);
      }
      if (verdicts.saw(TWO_HOLDERS)) {
        searchAgain(
            open, EnumSet.of(ORDER), Observation.OVERTAKEN, Tracked.REQUESTS, Tracked.GRANTS);
      }
    }
    if (verdicts.mayRefuseAll()) {
      searchAgain(
          open,
          EnumSet.of(CheckedProperty.PROGRESS),
          Observation.REFUSES_ALL,
          Tracked.LONE_REQUESTS);
    }
    if (scope.traits().permits().ofLock(null) > 1
        && context.activity().leaseLengths.isEmpty()
        && !verdicts.saw(Observation.REFUSES_ALL)) {
      searchAgain(
          open,
          EnumSet.of(CheckedProperty.PROGRESS),
          Observation.REFUSES_ALL,
          Tracked.LONE_REQUESTS,
          Tracked.PERMITS);
    }
    if (verdicts.saw(Observation.REFUSES_ALL)) {
      open.remove(CheckedProperty.PROGRESS);
    }
    // Where every step raises a clock, no state recurs, so every run comes to an end.
    if (verdicts.saw(Observation.CLOCK_UNCHANGED) && verdicts.endlessWait() == null) {
      Set<CheckedProperty> needEnds = EnumSet.of(CheckedProperty.PROGRESS);
      if (verdicts.saw(Observation.OVERTAKING)) {
        needEnds.add(ORDER);
      }
      searchAgain(open, needEnds, Observation.POSSIBLE_LIVELOCK, Tracked.BUSY_STEPS);
    }
  }

  /** Where two can hold the lock, a shorter run may break order in a way that needs more marks. */
  private void shortenOvertaking() {
    if (verdicts.saw(Observation.OVERTAKEN)
        && verdicts.saw(TWO_HOLDERS)
        && !verdicts.saw(stops())
        && !scope.traits().isTimed()) {
      search(
          Set.of(),
          Set.of(Tracked.REQUESTS, Tracked.GRANTS),
          List.of(),
          verdicts.endOfOvertaking().bit,
          0);
    }
  }

  /**
   * Searches for one observation, if any of the properties that depend on it may still be proved.
   */
  private void searchAgain(
      Set<CheckedProperty> open,
      Set<CheckedProperty> checks,
      Observation observation,
      Tracked... tracked) {
    checks.removeIf(
        check ->
            !open.contains(check)
                || verdicts.saw(check.violation)
                || requireNonNull(extents.get(check)).limit() != null);
    if (!checks.isEmpty()) {
      search(checks, Set.of(tracked), List.of(), observation.bit, 0);
    }
  }

  /** Searches until it has seen all of one mask of observations, or any of another. */
  private SearchExtent search(
      Set<CheckedProperty> checks,
      Set<Tracked> tracked,
      List<ObservedMonitor> folds,
      long all,
      long any) {
    BreadthFirstSearch search =
        new BreadthFirstSearch(new StateSchema(scope, transitions, tracked, model, folds), context);
    SearchExtent extent =
        search.run(
            seen -> (seen & all) == all || (seen & (any | stops())) != 0,
            budget - cost,
            mustFinish);
    cost += search.cost();
    finished &= extent.limit() == null;
    // Lone requests go beyond the bounds, so what else they meet says nothing of the scope.
    verdicts.add(
        search,
        tracked.contains(Tracked.LONE_REQUESTS) ? all | stops() | Observation.LONE_GRANT.bit : -1);
    checks.forEach(check -> extents.put(check, extent));
    return extent;
  }

  private PropertyAnswer answer(Property property, SearchExtent main) {
    for (ObservedMonitor observed : monitors) {
      if (observed.monitor().equals(property)) {
        return verdicts.on(observed, scope, main);
      }
    }
    CheckedProperty check = CheckedProperty.of(property).orElse(null);
    if (check == null) {
      String reason =
          "the model checker does not cover a property of histories; give an invariant, or a Monitor";
      return PropertyAnswer.unknown(reason);
    }
    SearchExtent extent = extents.get(check);
    return extent == null
        ? PropertyAnswer.unknown(check.whyUnsuited(scope.traits()))
        : reviewed(check, verdicts.on(check, extent));
  }

  /** The answer, unless it is a proof with a gap that the search closes only for a single mutex. */
  private PropertyAnswer reviewed(CheckedProperty check, PropertyAnswer answer) {
    if (!answer.holds()
        || !(scope.traits().workload() instanceof LockWorkload locks)
        || locks.isMutex()) {
      return answer;
    }
    int processes = scope.bounds().count(Bound.PROCESSES);
    int clients = processes - scope.traits().firstClient(processes);
    if (check == EXCLUSION
        && Math.min(clients, scope.bounds().count(Bound.TOTAL_REQUESTS)) <= locks.permits()) {
      return PropertyAnswer.unknown(
          "the bounds allow no more clients or requests than the lock has permits");
    }
    if ((check == EXCLUSION || check == ORDER) && needsReleases()) {
      return new PropertyAnswer(
          Finding.unknown(
              "the search found no violation, but for a protocol with timers it cannot prove that messages keep the holds of locks with names, modes or permits apart"),
          null,
          true);
    }
    if (check == CheckedProperty.PROGRESS
        && verdicts.mayRefuseAll()
        && scope.traits().newClient(processes - 1, processes).next().size() > 1) {
      return new PropertyAnswer(
          Finding.unknown(
              "requests can fail, and the search asks only for the first name and mode whether they fail for ever"),
          null,
          true);
    }
    return answer;
  }

  /** Whether holds that no message orders may fail to overlap in any run within the bounds. */
  private boolean needsReleases() {
    return !scope.traits().isTimed() && (scope.isTimed() || verdicts.saw(Observation.TIMER));
  }
}
