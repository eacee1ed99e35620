package dev.beforehand.checker;

import static java.util.stream.Collectors.joining;

import dev.beforehand.checker.readings.PropertyChoice;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the operations of a history that none of the chosen properties judges. */
public final class OperationCoverage {
  private OperationCoverage() {}

  /** The finding about the operations that no property judged, unless the user left them out. */
  public static Optional<Finding> finding(
      Analysis analysis, List<Property> properties, PropertyChoice choice) {
    History history = analysis.history();
    if (choice == PropertyChoice.CALLER || history.isFromRuntime() || properties.isEmpty()) {
      return Optional.empty();
    }
    // A header may leave out a property of the format's operations, but no property knows others.
    boolean inferred = choice == PropertyChoice.INFERRED;
    IntStream calls =
        unjudged(analysis, properties).filter(id -> inferred || !Event.isOfFormat(history.f(id)));
    // In a log of vector clocks, which has links, the names of local events are free text.
    IntStream grants =
        IntStream.range(
                0,
                history.links().isEmpty() && (inferred || analysis.hasGrant()) ? history.size() : 0)
            .filter(
                id ->
                    history.type(id) == EventType.LOCAL
                        && Event.ACQUIRE.equalsIgnoreCase(history.f(id)));
    String names = Phrases.kindsOfEvent(history, IntStream.concat(calls, grants));
    String reason =
        "no property judged %s; if that is a lock's acquire or release, give --field event=f --event NAME=acquire; to judge only the rest, give --properties %s";
    String rest = properties.stream().map(Property::name).collect(joining(","));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(Finding.unknown(reason.formatted(names, rest)));
  }

  /** The calls that these properties pass over. */
  static IntStream unjudged(Analysis analysis, List<Property> properties) {
    Map<String, Boolean> judged = new HashMap<>();
    Function<String, Boolean> judges = f -> properties.stream().anyMatch(any -> any.judges(f));
    return analysis.operations().stream()
        .filter(call -> !judged.computeIfAbsent(call.f(), judges))
        .mapToInt(Operation::invoke);
  }
}
