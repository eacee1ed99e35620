package dev.beforehand.checker.readings;

import static java.util.stream.Collectors.joining;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the operations of a history that none of the chosen properties judges. */
public final class OperationCoverage {
  private static final Set<String> OF_FORMAT =
      Set.of(Event.ACQUIRE, Event.RELEASE, Event.RENEW, Event.READ, Event.WRITE, Event.STAMP);
  private static final int MAX_NAMED = 8;

  private OperationCoverage() {}

  /** The finding about the operations that no property judged, unless the user left them out. */
  public static Optional<Finding> finding(
      Analysis analysis, List<Property> properties, PropertyChoice choice) {
    History history = analysis.history();
    if (choice == PropertyChoice.CALLER || history.isFromRuntime() || properties.isEmpty()) {
      return Optional.empty();
    }
    // A header may leave out a property of the format's operations, but no property knows others.
    List<Operation> left =
        unjudged(analysis, properties).stream()
            .filter(call -> choice == PropertyChoice.INFERRED || isForeign(call))
            .toList();
    Optional<String> names =
        !left.isEmpty()
            ? Optional.of(names(history, left))
            // A log of vector clocks has only local events, whose names are free text.
            : IntStream.range(
                    0,
                    history.links().isEmpty()
                            && (choice == PropertyChoice.INFERRED
                                || !analysis.operations().isEmpty())
                        ? history.size()
                        : 0)
                .filter(
                    event ->
                        history.type(event) == EventType.LOCAL
                            && Event.ACQUIRE.equalsIgnoreCase(history.f(event)))
                .mapToObj(event -> "the local event acquire (" + history.location(event) + ")")
                .findFirst();
    String rest = properties.stream().map(Property::name).collect(joining(","));
    return names.map(
        what ->
            Finding.unknown(
                "no property judged %s; if that is a lock's acquire or release, give --field event=f --event NAME=acquire; to judge only the rest, give --properties %s"
                    .formatted(what, rest)));
  }

  /** The first call of each name that these properties pass over. */
  static List<Operation> unjudged(Analysis analysis, List<Property> properties) {
    Set<String> seen = new HashSet<>();
    return analysis.operations().stream()
        .filter(call -> seen.add(call.f()))
        .filter(call -> properties.stream().noneMatch(property -> property.judges(call.f())))
        .toList();
  }

  /** Whether the history format gives the operation's name no meaning. */
  static boolean isForeign(Operation call) {
    return !OF_FORMAT.contains(call.f());
  }

  /** The operations as their history spells them, each with its first place. */
  static String names(History history, List<Operation> calls) {
    return calls.stream()
            .limit(MAX_NAMED)
            .map(Operation::invoke)
            .map(
                call ->
                    TextFormat.clip(String.valueOf(history.f(call)), Phrases.MAX_NAME)
                        + " ("
                        + history.location(call)
                        + ")")
            .collect(joining(", "))
        + (calls.size() > MAX_NAMED ? " and " + (calls.size() - MAX_NAMED) + " more" : "");
  }
}
