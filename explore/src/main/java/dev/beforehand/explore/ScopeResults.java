package dev.beforehand.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.BoundedCheck.CheckedScope;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.ExplorationResult.ScopeTable;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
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
  // The properties that a simulation has violated.
  private final Set<String> refuted = new HashSet<>();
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

  /** Adds a scope in which only one property was judged, if that has a counterexample there. */
  void addIfDecisive(CheckedScope scope) {
    scope
        .answers()
        .forEach(
            (name, answer) -> {
              if (answer.counterexample() != null) {
                decided.putIfAbsent(name, scope);
              }
            });
  }

  void addRefuted(String property) {
    refuted.add(property);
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
    return decided.containsKey(property.name()) || refuted.contains(property.name());
  }

  boolean hasHandlerFailure() {
    return decided.containsKey(Checker.HANDLERS);
  }

  /** The first scope or, if all was decided before it, the last one. */
  CheckedScope first() {
    if (first != null || !scopes.isEmpty()) {
      return first != null ? first : scopes.get(scopes.size() - 1);
    }
    return decided.values().stream().findFirst().orElse(CheckedScope.unchecked(Bounds.NONE));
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
    if (refuted.contains(name)) {
      return PropertyAnswer.unknown("a simulation has violated it");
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
      PropertyAnswer answer = answerOf(first(), name);
      return first().finished() || !first().answers().containsKey(name)
          ? answer
          : PropertyAnswer.unknown(
              "given up for %s: %s%s"
                  .formatted(
                      words().size(first().bounds()),
                      answer.finding().reason(),
                      proofs.isEmpty()
                          ? ""
                          : "; proved only for " + words().sizes(largest(proofs))));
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
    List<Bounds> givenUp =
        scopes.stream()
            .filter(scope -> !scope.finished() && scope.answers().containsKey(name))
            .map(CheckedScope::bounds)
            .filter(bounds -> proofs.stream().noneMatch(proof -> proof.bounds().includes(bounds)))
            .toList();
    String reason =
        (everywhere ? "proved within the bounds: " : "proved only for ")
            + words().sizes(largest)
            + words().givenUp(givenUp, proofs, first().bounds());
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
   * The largest scopes that were finished and what cut them off, and where each violation was
   * found.
   */
  Optional<ScopeTable> table(String title) {
    Map<CheckedScope, List<String>> remarks = new LinkedHashMap<>();
    List<String> open =
        hasHandlerFailure()
            ? List.of()
            : properties.stream().filter(any -> !isDecided(any)).map(Property::name).toList();
    List<CheckedScope> complete =
        scopes.stream()
            .filter(
                scope -> scope.main().complete() && (scope.finished() || provesAny(scope, open)))
            .toList();
    for (CheckedScope scope : open.isEmpty() ? List.<CheckedScope>of() : largest(complete)) {
      List<String> remark = new ArrayList<>(List.of(words().cuts(scope)));
      List<String> unproved = open.stream().filter(name -> !answerOf(scope, name).holds()).toList();
      if (!unproved.isEmpty()) {
        remark.add("no proof of " + TextFormat.list(unproved));
      }
      remarks.put(scope, remark);
    }
    decided.forEach(
        (name, scope) ->
            remarks
                .computeIfAbsent(
                    remarks.keySet().stream()
                        .filter(row -> row.bounds().equals(scope.bounds()))
                        .findFirst()
                        .orElse(scope),
                    any -> new ArrayList<>())
                .add(
                    (answerOf(scope, name).holds() ? "reaches " : "has a counterexample to ")
                        + name));
    if (remarks.isEmpty() && !open.isEmpty()) {
      remarks.put(first(), List.of(first().finished() ? "not searched to the end" : "given up"));
    }
    return remarks.isEmpty() ? Optional.empty() : Optional.of(words().table(title, remarks, unfit));
  }

  private static boolean provesAny(CheckedScope scope, List<String> names) {
    return names.stream().anyMatch(name -> answerOf(scope, name).holds());
  }

  private ScopeWords words() {
    return new ScopeWords(
        choices,
        Stream.concat(scopes.stream(), decided.values().stream())
            .anyMatch(scope -> scope.saw(Observation.TIMER)));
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
   * A few of those that no other includes: the largest that includes the first scope and has the
   * fewest processes, and then those that go further in some bound.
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
        .min(Comparator.comparingLong(scope -> scope.bounds().get(Bound.PROCESSES)))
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
}
