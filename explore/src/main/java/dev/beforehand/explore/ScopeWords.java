package dev.beforehand.explore;

import static dev.beforehand.histories.util.TextFormat.count;

import dev.beforehand.explore.BoundedCheck.CheckedScope;
import dev.beforehand.explore.ExplorationResult.ScopeTable;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts scopes into words, for verdicts and for the table below them.
 *
 * @param hasTimers whether the protocol sets any, so that the bounds on them are worth a word
 */
record ScopeWords(BoundChoices choices, boolean hasTimers) {
  private static final Set<Bound> SIZE =
      Set.of(Bound.PROCESSES, Bound.REQUESTS, Bound.TOTAL_REQUESTS);
  private static final int MAX_GIVEN_UP = 2;

  /** The processes and requests of a scope. */
  String size(Bounds scope) {
    return describe(scope, bound -> SIZE.contains(bound) && scope.has(bound), ", ");
  }

  /** The size of the first of these scopes, and the number of the others. */
  String sizes(List<CheckedScope> scopes) {
    return size(scopes.get(0).bounds())
        + (scopes.size() == 1 ? "" : ", and " + count(scopes.size() - 1, "more scope"));
  }

  /** The clause of a proof that names the smallest scopes that were tried in vain, if any were. */
  String givenUp(List<Bounds> tried, List<CheckedScope> proofs, Bounds first) {
    List<String> names =
        tried.stream()
            .filter(
                scope ->
                    tried.stream()
                        .noneMatch(other -> scope.includes(other) && !scope.equals(other)))
            .map(scope -> beyond(scope, proofs, first))
            .distinct()
            .toList();
    int more = names.size() - MAX_GIVEN_UP;
    return names.isEmpty()
        ? ""
        : "; given up: "
            + names.stream().limit(MAX_GIVEN_UP).collect(Collectors.joining("; "))
            + (more > 0 ? "; " + count(more, "more scope") : "");
  }

  /**
   * A scope's processes and, if there is a proof with as many, where it goes further than the
   * nearest of those or than the first scope.
   */
  private String beyond(Bounds scope, List<CheckedScope> proofs, Bounds first) {
    long processes = scope.get(Bound.PROCESSES);
    return Bound.PROCESSES.describe(processes)
        + proofs.stream()
            .map(CheckedScope::bounds)
            .filter(proof -> proof.get(Bound.PROCESSES) == processes)
            .map(proof -> wider(scope, List.of(proof, first.with(Bound.PROCESSES, processes))))
            .min(Comparator.comparingInt(List::size))
            .map(wider -> " with " + describe(scope, wider::contains, " and "))
            .orElse("");
  }

  private List<Bound> wider(Bounds scope, List<Bounds> others) {
    return stated()
        .filter(
            bound ->
                others.stream()
                    .anyMatch(other -> !other.includes(other.with(bound, scope.get(bound)))))
        .map(bound -> bound == Bound.TOTAL_REQUESTS && !scope.has(bound) ? Bound.REQUESTS : bound)
        .toList();
  }

  /** The bounds that kept runs of a finished scope from going on. The others make no difference. */
  String cuts(CheckedScope scope) {
    Stream<String> own =
        Stream.of("the protocol's own bounds").filter(any -> scope.saw(Observation.OUT_OF_BOUNDS));
    return Stream.concat(
            stated()
                .filter(
                    bound ->
                        scope.bounds().get(bound) != Traits.UNBOUNDED && choices.cuts(bound, scope))
                .map(bound -> bound.noun),
            own)
        .distinct()
        .collect(Collectors.joining(", ", "cut off by ", ""));
  }

  /**
   * A row for each scope, with these remarks. What all share, but for their size, is in the title.
   *
   * @param unfit the numbers of processes that the protocol turned out not to run with
   */
  ScopeTable table(
      String title, Map<CheckedScope, List<String>> remarks, Collection<Integer> unfit) {
    List<Bounds> all = remarks.keySet().stream().map(CheckedScope::bounds).toList();
    Bounds one = all.get(0);
    Predicate<Bound> shared =
        bound ->
            !SIZE.contains(bound)
                && all.stream().allMatch(other -> other.get(bound) == one.get(bound));
    List<List<String>> rows = new ArrayList<>();
    remarks.forEach(
        (scope, said) ->
            rows.add(
                List.of(
                    describe(scope.bounds(), shared.negate().and(isIn(scope.bounds())), ", "),
                    count(scope.main().states(), "state"),
                    String.join("; ", said))));
    unfit.forEach(
        processes ->
            rows.add(
                List.of(
                    Bound.PROCESSES.describe(processes),
                    "",
                    "left out: a handler or a condition fails")));
    String common = describe(one, shared.and(isIn(one)), ", ");
    return new ScopeTable(title + (common.isEmpty() ? "" : " with " + common), rows);
  }

  private static Predicate<Bound> isIn(Bounds scope) {
    return bound -> scope.has(bound) || (bound == Bound.HORIZON && scope.has(Bound.TICK));
  }

  private String describe(Bounds scope, Predicate<Bound> named, String separator) {
    return stated()
        .filter(named)
        .map(
            bound ->
                scope.has(bound)
                    ? bound.describe(scope.get(bound))
                    : bound == Bound.HORIZON ? "no horizon" : "no bound on " + bound.noun)
        .collect(Collectors.joining(separator));
  }

  /** The bounds worth a word: those on timers and faults only if there are any. */
  private Stream<Bound> stated() {
    return Arrays.stream(Bound.values())
        .filter(bound -> bound != Bound.FAULTS || !choices.context().faults().isEmpty())
        .filter(bound -> hasTimers || (bound != Bound.EARLY_TIMERS && bound != Bound.TIMEOUTS));
  }
}
