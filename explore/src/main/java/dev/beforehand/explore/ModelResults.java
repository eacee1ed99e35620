package dev.beforehand.explore;

import static dev.beforehand.histories.util.TextFormat.count;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.BoundedCheck.CheckedModel;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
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
 * Combines what the models of one abstraction have shown into one answer for each property, and
 * says which models they were.
 */
final class ModelResults {
  private static final int MAX_NAMED = 4;

  private final BoundChoices choices;
  private final List<Property> properties;
  private final List<CheckedModel> models = new ArrayList<>();
  private final SortedSet<Integer> unfit = new TreeSet<>();

  // For each property that was violated or reached, the model in which it was.
  private final Map<String, CheckedModel> decided = new LinkedHashMap<>();
  private @Nullable CheckedModel first;

  ModelResults(BoundChoices choices, List<Property> properties) {
    this.choices = choices;
    this.properties = properties;
  }

  void add(CheckedModel model) {
    models.add(model);
    model
        .answers()
        .forEach(
            (name, answer) -> {
              boolean reached =
                  answer.holds()
                      && properties.stream()
                          .anyMatch(
                              any -> any.name().equals(name) && StateCondition.isReachability(any));
              if (reached || answer.counterexample() != null) {
                decided.putIfAbsent(name, model);
              }
            });
  }

  /** Names the model without whose proof nothing holds. */
  void setFirst(CheckedModel model) {
    first = model;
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

  /** The first model or, if all was decided before it, the last one. */
  CheckedModel first() {
    return first != null ? first : models.get(models.size() - 1);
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
    CheckedModel deciding = decided.getOrDefault(name, decided.get(Checker.HANDLERS));
    if (deciding != null) {
      return answerOf(deciding, name);
    }
    List<CheckedModel> proofs =
        models.stream().filter(model -> answerOf(model, name).holds()).toList();
    for (CheckedModel model : models) {
      if (answerOf(model, name).suspect()
          && proofs.stream().noneMatch(proof -> proof.bounds().includes(model.bounds()))) {
        return answerOf(model, name);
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
    List<CheckedModel> largest = largest(proofs);
    boolean everywhere =
        largest(finished()).stream()
            .allMatch(
                model ->
                    proofs.stream().anyMatch(proof -> proof.bounds().includes(model.bounds())));
    String reason =
        "proved %s, in %s%s"
            .formatted(
                everywhere ? "within the bounds" : "only for " + describe(largest),
                count(largest.stream().mapToLong(model -> model.main().states()).sum(), "state"),
                largest.size() == 1 ? "" : " of " + largest.size() + " models");
    return new PropertyAnswer(new Finding(Verdict.HOLDS, List.of(), 0, reason), null, false);
  }

  private static PropertyAnswer answerOf(CheckedModel model, String name) {
    return model
        .answers()
        .getOrDefault(
            name,
            PropertyAnswer.unknown(
                "it was not judged in any model that was small enough to finish"));
  }

  /**
   * The largest models that were finished, the bounds that cut runs off, and where each violation
   * was found.
   */
  String describe() {
    List<CheckedModel> largest =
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
        (name, model) -> found.computeIfAbsent(model.bounds(), any -> new ArrayList<>()).add(name));
    if (!first().finished() && !properties.stream().allMatch(this::isDecided)) {
      parts.add((parts.isEmpty() ? "" : "not finished: ") + describe(List.of(first())));
    }
    List<Bounds> named =
        Stream.concat(
                largest.stream(),
                Stream.of(first()).filter(any -> !parts.isEmpty() && !any.finished()))
            .map(CheckedModel::bounds)
            .toList();
    found.forEach(
        (bounds, names) -> {
          String words = describe(List.of(requireNonNull(decided.get(names.get(0)))));
          if (parts.isEmpty() && found.size() == 1) {
            parts.add(words);
          } else if (!named.equals(List.of(bounds))) {
            parts.add(inWords(names) + " decided with " + words);
          }
        });
    unfit.forEach(
        processes -> parts.add("with " + processes + " processes a handler or a condition fails"));
    return String.join("; ", parts);
  }

  /** Spends the budget on searching the largest of these models again, with real stamps. */
  void tryStamps(long budget) {
    List<CheckedModel> largest = largest(finished());
    largest.forEach(
        model -> choices.abstraction().tryStamps(model.bounds(), budget / largest.size()));
  }

  boolean provesAny() {
    return answers().values().stream().anyMatch(PropertyAnswer::holds);
  }

  /** The models that were searched to the end. */
  List<CheckedModel> finished() {
    return models.stream().filter(model -> model.finished() && model.main().complete()).toList();
  }

  /**
   * A few of those that no other includes: the largest that includes the first model, and then
   * those that go further in some bound.
   */
  private List<CheckedModel> largest(List<CheckedModel> all) {
    List<CheckedModel> maximal =
        all.stream()
            .filter(
                model ->
                    all.stream()
                        .noneMatch(
                            other ->
                                other.bounds().includes(model.bounds())
                                    && !other.bounds().equals(model.bounds())))
            .sorted(Comparator.comparingLong(model -> -model.main().states()))
            .toList();
    List<CheckedModel> chosen = new ArrayList<>();
    maximal.stream()
        .filter(model -> model.bounds().includes(first().bounds()))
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
      ToLongFunction<CheckedModel> width =
          model -> (bound == Bound.TICK ? -1 : 1) * model.bounds().get(bound);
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

  /** All bounds of the first of these models, and how each other one differs from it. */
  private String describe(List<CheckedModel> some) {
    Bounds one = some.get(0).bounds();
    String words =
        describe(one, bound -> one.has(bound) || (bound == Bound.HORIZON && one.has(Bound.TICK)));
    if (some.stream().anyMatch(model -> model.saw(Observation.OUT_OF_BOUNDS))) {
      words += ", states within the protocol's own bounds";
    }
    return words
        + some.stream()
            .skip(1)
            .map(CheckedModel::bounds)
            .map(
                other ->
                    "; also with " + describe(other, bound -> other.get(bound) != one.get(bound)))
            .collect(Collectors.joining());
  }

  private String describe(Bounds model, Predicate<Bound> named) {
    return stated()
        .filter(named)
        .map(
            bound ->
                model.has(bound)
                    ? bound.describe(model.get(bound))
                    : bound == Bound.HORIZON ? "no horizon" : "no further bound on " + bound.noun)
        .collect(Collectors.joining(", "));
  }

  private String describeCuts(List<CheckedModel> largest) {
    List<Bound> bounds =
        stated()
            .filter(
                bound ->
                    largest.stream()
                        .anyMatch(
                            model ->
                                model.bounds().has(bound)
                                    && model.bounds().get(bound) != Traits.UNBOUNDED))
            .toList();
    List<String> cutting =
        bounds.stream()
            .filter(bound -> largest.stream().anyMatch(model -> choices.cuts(bound, model)))
            .map(bound -> bound.noun)
            .distinct()
            .toList();
    List<String> idle =
        bounds.stream().map(bound -> bound.noun).filter(noun -> !cutting.contains(noun)).toList();
    return "runs are cut off by the %s on %s"
            .formatted(cutting.size() == 1 ? "bound" : "bounds", inWords(cutting))
        + (idle.isEmpty()
            ? ""
            : (idle.size() == 1
                    ? ", and that on %s makes no difference"
                    : ", and those on %s make no difference")
                .formatted(inWords(idle)));
  }

  /** The bounds worth a word: those on timers and faults only if there are any. */
  private Stream<Bound> stated() {
    boolean hasTimers = models.stream().anyMatch(model -> model.saw(Observation.TIMER));
    return Arrays.stream(Bound.values())
        .filter(bound -> bound != Bound.FAULTS || !choices.context().faults().isEmpty())
        .filter(bound -> hasTimers || (bound != Bound.EARLY_TIMERS && bound != Bound.TIMEOUTS));
  }

  private static String inWords(List<String> items) {
    int last = items.size() - 1;
    return last == 0
        ? items.get(0)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }
}
