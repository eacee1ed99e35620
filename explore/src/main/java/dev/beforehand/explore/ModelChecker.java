package dev.beforehand.explore;

import static dev.beforehand.explore.CheckedProperty.EXCLUSION;
import static dev.beforehand.explore.CheckedProperty.ORDER;
import static dev.beforehand.explore.process.Observation.TWO_HOLDERS;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.explore.BreadthFirstSearch.SearchExtent;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.system.ExplorationScope;
import dev.beforehand.explore.system.ExplorationSettings;
import dev.beforehand.explore.system.StateSchema;
import dev.beforehand.explore.system.StateSchema.Tracked;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides properties and invariants by trying every interleaving within a scope. It runs one main
 * search, and then further ones, with more tracked in each state, only where the first leaves a gap
 * in a proof.
 */
public final class ModelChecker {
  private final ExplorationScope scope;
  private final ParallelFor workers;
  private final Duration handlerLimit;
  private final TransitionCache transitions;
  private final ExplorationVerdicts verdicts;
  private final Map<CheckedProperty, SearchExtent> extents = new EnumMap<>(CheckedProperty.class);
  private final long began = System.nanoTime();

  private ModelChecker(ExplorationScope scope, ParallelFor workers, Duration handlerLimit) {
    this.scope = scope;
    this.workers = workers;
    this.handlerLimit = handlerLimit;
    this.transitions = new TransitionCache(scope.function());
    this.verdicts = new ExplorationVerdicts(scope.function().traits().isTimed());
  }

  /**
   * Searches for these properties and the scope's invariants. Unless time or memory runs out, the
   * result is the same for any number of threads.
   *
   * @param handlerLimit how long one call of a handler may take
   */
  public static ExplorationResult explore(
      ExplorationScope scope, List<Property> properties, int threads, Duration handlerLimit) {
    Set<String> names = new HashSet<>(Set.of(Checker.HANDLERS));
    Checker.builtIn().forEach(property -> names.add(property.name()));
    properties.forEach(property -> names.add(property.name()));
    for (ExplorationSettings.NamedInvariant invariant : scope.settings().invariants()) {
      if (!names.add(invariant.name())) {
        throw new InputException("the name '" + invariant.name() + "' of an invariant is taken");
      }
    }
    try (ParallelFor workers = new ParallelFor(threads)) {
      return new ModelChecker(scope, workers, handlerLimit).check(properties);
    }
  }

  private ExplorationResult check(List<Property> properties) {
    Set<CheckedProperty> open = EnumSet.noneOf(CheckedProperty.class);
    properties.forEach(property -> CheckedProperty.of(property).ifPresent(open::add));
    open.removeIf(check -> !check.suits(scope.function().traits()));
    SearchExtent extent = decide(open);
    if (extent.complete() && !verdicts.saw(Observation.FATAL)) {
      closeProofGaps(open);
    }
    shortenOvertaking();
    Map<String, PropertyAnswer> answers = new LinkedHashMap<>();
    if (verdicts.saw(Observation.HANDLER_FAILS)) {
      answers.put(Checker.HANDLERS, verdicts.onHandlers(transitions.failure()));
    }
    properties.forEach(property -> answers.put(property.name(), answer(property)));
    List<ExplorationSettings.NamedInvariant> invariants = scope.settings().invariants();
    for (int i = 0; i < invariants.size(); i++) {
      String name = invariants.get(i).name();
      answers.put(name, verdicts.onInvariant(i, invariants.get(i), extent));
    }
    String bounds =
        scope.describe(verdicts.saw(Observation.TIMER), verdicts.saw(Observation.OUT_OF_BOUNDS));
    return new ExplorationResult(answers, extent.states(), extent.depth(), bounds);
  }

  /**
   * Searches until every open property is violated or no state is left, and removes the violated
   * ones. When one that needs tracking is violated, the others start again without that, on far
   * fewer states.
   */
  private SearchExtent decide(Set<CheckedProperty> open) {
    long invariants = 0;
    for (int i = 0; i < scope.settings().invariants().size(); i++) {
      invariants |= Observation.ofInvariant(i);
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
      SearchExtent extent = search(open, tracked, wanted, trackedViolations);
      open.removeIf(check -> verdicts.saw(check.violation));
      boolean stopped =
          extent.complete() || extent.limit() != null || verdicts.saw(Observation.FATAL);
      if (stopped || !verdicts.saw(trackedViolations) || (open.isEmpty() && invariants == 0)) {
        return extent;
      }
    }
  }

  /** Some proofs have a gap that is costly to close, so that is done only where it may matter. */
  private void closeProofGaps(Set<CheckedProperty> open) {
    if (!scope.function().traits().isTimed()) {
      if (verdicts.saw(Observation.TIMER) && !verdicts.saw(TWO_HOLDERS)) {
        searchAgain(open, EnumSet.of(EXCLUSION, ORDER), TWO_HOLDERS, Tracked.RELEASES);
      }
      if (verdicts.saw(TWO_HOLDERS)) {
        searchAgain(
            open, EnumSet.of(ORDER), Observation.OVERTAKEN, Tracked.REQUESTS, Tracked.GRANTS);
      }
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
        && !verdicts.saw(Observation.FATAL)
        && !scope.function().traits().isTimed()) {
      search(Set.of(), Set.of(Tracked.REQUESTS, Tracked.GRANTS), verdicts.endOfOvertaking().bit, 0);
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
      search(checks, Set.of(tracked), observation.bit, 0);
    }
  }

  /** Searches until it has seen all of one mask of observations, or any of another. */
  private SearchExtent search(
      Set<CheckedProperty> checks, Set<Tracked> tracked, long all, long any) {
    BreadthFirstSearch search =
        new BreadthFirstSearch(new StateSchema(scope, transitions, tracked), workers, handlerLimit);
    SearchExtent extent =
        search.run(seen -> (seen & all) == all || (seen & (any | Observation.FATAL)) != 0, began);
    verdicts.add(search, transitions);
    checks.forEach(check -> extents.put(check, extent));
    return extent;
  }

  private PropertyAnswer answer(Property property) {
    CheckedProperty check = CheckedProperty.of(property).orElse(null);
    if (check == null) {
      String reason = "the model checker does not cover a property of histories; give an invariant";
      return new PropertyAnswer(Finding.unknown(reason), null);
    }
    SearchExtent extent = extents.get(check);
    return extent == null
        ? new PropertyAnswer(Finding.unknown(check.untested), null)
        : verdicts.on(check, extent);
  }
}
