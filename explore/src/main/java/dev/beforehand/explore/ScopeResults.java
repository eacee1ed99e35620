package dev.beforehand.explore;

import static dev.beforehand.histories.util.TextFormat.count;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.BoundedCheck.CheckedScope;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines what the scopes of one abstraction have shown into one answer for each property, and
 * says which scopes they were.
 */
final class ScopeResults {
  private static final int MAX_NAMED = 4;

  private final BoundChoices choices;
  private final List<Property> properties;
  private final List<CheckedScope> scopes = new ArrayList<>();
  private final SortedSet<Integer> unfit = new TreeSet<>();

  // For each property that was violated or reached, the scope in which it was.
  private final Map<String, CheckedScope> decided = new LinkedHashMap<>();
  private @Nullable CheckedScope first;

  ScopeResults(BoundChoices choices, List<Property> properties) {
    this.choices = choices;
    this.properties = properties;
  }

  void add(CheckedScope scope) {
    scopes.add(scope);
    scope
        .answers()
        .forEach(
            (name, answer) -> {
              boolean reached =
                  answer.holds()
                      && properties.stream()
                          .anyMatch(
                              any -> any.name().equals(name) && StateCondition.isReachability(any));
              if (reached || answer.counterexample() != null) {
                decided.putIfAbsent(name, scope);
              }
            });
  }

  /** Names the scope without whose proof nothing holds. */
  void setFirst(CheckedScope scope) {
    first = scope;
  }

  /**
   * Notes a number of processes that the user did not ask for, and with which a handler or a
   * condition fails.
   */
  void addUnfit(int processes) {
    unfit.add(processes);
  }

  boolean isDecided(Property property) {
    return decided.containsKey(property.name());
  }

  boolean hasHandlerFailure() {
    return decided.containsKey(Checker.HANDLERS);
  }

  /** The first scope or, if all was decided before it, the last one. */
  CheckedScope first() {
    return first != null ? first : scopes.get(scopes.size() - 1);
  }

  Map<String, PropertyAnswer> answers() {
    Map<String, PropertyAnswer> answers = new LinkedHashMap<>();
    properties.forEach(property -> answers.put(property.name(), answer(property.name())));
    if (hasHandlerFailure()) {
      answers.put(Checker.HANDLERS, answer(Checker.HANDLERS));
    }
    return answers;
  }

  private PropertyAnswer answer(String name) {
    CheckedScope deciding = decided.getOrDefault(name, decided.get(Checker.HANDLERS));
    if (deciding != null) {
      return answerOf(deciding, name);
    }
    List<CheckedScope> proofs =
        scopes.stream().filter(scope -> answerOf(scope, name).holds()).toList();
    for (CheckedScope scope : scopes) {
      if (answerOf(scope, name).suspect()
          && proofs.stream().noneMatch(proof -> proof.bounds().includes(scope.bounds()))) {
        return answerOf(scope, name);
      }
    }
    if (proofs.stream().noneMatch(proof -> proof.bounds().includes(first().bounds()))) {
      return answerOf(first(), name);
    }
    if (choices.context().activity().readsTime()
        && choices.abstraction().scale().equals(TimerScale.NONE)
        && !(choices.isGiven(Bound.TICK) && choices.isGiven(Bound.HORIZON))) {
      return PropertyAnswer.unknown(
          "the protocol reads the time, but no timer, lease or deadline shows on what scale: give a tick and a horizon");
    }
    List<CheckedScope> largest = largest(proofs);
    boolean everywhere =
        largest(finished()).stream()
            .allMatch(
                scope ->
                    proofs.stream().anyMatch(proof -> proof.bounds().includes(scope.bounds())));
    String reason =
        "proved %s, in %s%s"
            .formatted(
                everywhere ? "within the bounds" : "only for " + describe(largest),
                count(largest.stream().mapToLong(scope -> scope.main().states()).sum(), "state"),
                largest.size() == 1 ? "" : " of " + largest.size() + " scopes");
    return new PropertyAnswer(new Finding(Verdict.HOLDS, List.of(), 0, reason), null, false);
  }

  private static PropertyAnswer answerOf(CheckedScope scope, String name) {
    return scope
        .answers()
        .getOrDefault(
            name,
            PropertyAnswer.unknown(
                "it was not judged in any scope that was small enough to finish"));
  }

  /**
   * The largest scopes that were finished, the bounds that cut runs off, and where each violation
   * was found.
   */
  String describe() {
    List<CheckedScope> largest =
        properties.stream().allMatch(this::isDecided) || hasHandlerFailure()
            ? List.of()
            : largest(finished());
    List<String> parts = new ArrayList<>();
    if (!largest.isEmpty()) {
      parts.add(describe(largest));
      parts.add(describeCuts(largest));
    }
    Map<Bounds, List<String>> found = new LinkedHashMap<>();
    decided.forEach(
        (name, scope) -> found.computeIfAbsent(scope.bounds(), any -> new ArrayList<>()).add(name));
    if (!first().finished() && !properties.stream().allMatch(this::isDecided)) {
      parts.add((parts.isEmpty() ? "" : "not finished: ") + describe(List.of(first())));
    }
    List<Bounds> named =
        Stream.concat(
                largest.stream(),
                Stream.of(first()).filter(any -> !parts.isEmpty() && !any.finished()))
            .map(CheckedScope::bounds)
            .toList();
    found.forEach(
        (bounds, names) -> {
          String words = describe(List.of(requireNonNull(decided.get(names.get(0)))));
          if (parts.isEmpty() && found.size() == 1) {
            parts.add(words);
          } else if (!named.equals(List.of(bounds))) {
            parts.add(TextFormat.list(names) + " decided with " + words);
          }
        });
    unfit.forEach(
        processes -> parts.add("with " + processes + " processes a handler or a condition fails"));
    return String.join("; ", parts);
  }

  /** Spends the budget on searching the largest of these scopes again, with real stamps. */
  void tryStamps(long budget) {
    List<CheckedScope> largest = largest(finished());
    largest.forEach(
        scope -> choices.abstraction().tryStamps(scope.bounds(), budget / largest.size()));
  }

  boolean provesAny() {
    return answers().values().stream().anyMatch(PropertyAnswer::holds);
  }

  /** The scopes that were searched to the end. */
  List<CheckedScope> finished() {
    return scopes.stream().filter(scope -> scope.finished() && scope.main().complete()).toList();
  }

  /**
   * A few of those that no other includes: the largest that includes the first scope, and then
   * those that go further in some bound.
   */
  private List<CheckedScope> largest(List<CheckedScope> all) {
    List<CheckedScope> maximal =
        all.stream()
            .filter(
                scope ->
                    all.stream()
                        .noneMatch(
                            other ->
                                other.bounds().includes(scope.bounds())
                                    && !other.bounds().equals(scope.bounds())))
            .sorted(Comparator.comparingLong(scope -> -scope.main().states()))
            .toList();
    List<CheckedScope> chosen = new ArrayList<>();
    maximal.stream()
        .filter(scope -> scope.bounds().includes(first().bounds()))
        .findFirst()
        .ifPresent(chosen::add);
    for (Bound bound :
        List.of(
            Bound.PROCESSES,
            Bound.REQUESTS,
            Bound.FAULTS,
            Bound.EARLY_TIMERS,
            Bound.APP_MESSAGES,
            Bound.HORIZON,
            Bound.TICK,
            Bound.MAX_HOLD,
            Bound.TIMEOUTS)) {
      ToLongFunction<CheckedScope> width =
          scope -> (bound == Bound.TICK ? -1 : 1) * scope.bounds().get(bound);
      maximal.stream()
          .max(Comparator.comparingLong(width))
          .filter(
              widest ->
                  chosen.stream()
                      .allMatch(other -> width.applyAsLong(other) < width.applyAsLong(widest)))
          .ifPresent(chosen::add);
    }
    return chosen.subList(0, Math.min(chosen.size(), MAX_NAMED));
  }

  /** All bounds of the first of these scopes, and how each other one differs from it. */
  private String describe(List<CheckedScope> some) {
    Bounds one = some.get(0).bounds();
    String words =
        describe(one, bound -> one.has(bound) || (bound == Bound.HORIZON && one.has(Bound.TICK)));
    if (some.stream().anyMatch(scope -> scope.saw(Observation.OUT_OF_BOUNDS))) {
      words += ", states within the protocol's own bounds";
    }
    return words
        + some.stream()
            .skip(1)
            .map(CheckedScope::bounds)
            .map(
                other ->
                    "; also with " + describe(other, bound -> other.get(bound) != one.get(bound)))
            .collect(Collectors.joining());
  }

  private String describe(Bounds scope, Predicate<Bound> named) {
    return stated()
        .filter(named)
        .map(
            bound ->
                scope.has(bound)
                    ? bound.describe(scope.get(bound))
                    : bound == Bound.HORIZON ? "no horizon" : "no further bound on " + bound.noun)
        .collect(Collectors.joining(", "));
  }

  private String describeCuts(List<CheckedScope> largest) {
    List<Bound> bounds =
        stated()
            .filter(
                bound ->
                    largest.stream()
                        .anyMatch(
                            scope ->
                                scope.bounds().has(bound)
                                    && scope.bounds().get(bound) != Traits.UNBOUNDED))
            .toList();
    List<String> cutting =
        bounds.stream()
            .filter(bound -> largest.stream().anyMatch(scope -> choices.cuts(bound, scope)))
            .map(bound -> bound.noun)
            .distinct()
            .toList();
    List<String> idle =
        bounds.stream().map(bound -> bound.noun).filter(noun -> !cutting.contains(noun)).toList();
    return "runs are cut off by the %s on %s"
            .formatted(cutting.size() == 1 ? "bound" : "bounds", TextFormat.list(cutting))
        + (idle.isEmpty()
            ? ""
            : (idle.size() == 1
                    ? ", and that on %s makes no difference"
                    : ", and those on %s make no difference")
                .formatted(TextFormat.list(idle)));
  }

  /** The bounds worth a word: those on timers and faults only if there are any. */
  private Stream<Bound> stated() {
    boolean hasTimers = scopes.stream().anyMatch(scope -> scope.saw(Observation.TIMER));
    return Arrays.stream(Bound.values())
        .filter(bound -> bound != Bound.FAULTS || !choices.context().faults().isEmpty())
        .filter(bound -> hasTimers || (bound != Bound.EARLY_TIMERS && bound != Bound.TIMEOUTS));
  }
}
