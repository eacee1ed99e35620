package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.TextFormat;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the operations of a history that none of the chosen properties judges. */
final class OperationCoverage {
  private static final Set<String> OF_FORMAT =
      Set.of(Event.ACQUIRE, Event.RELEASE, Event.RENEW, Event.READ, Event.WRITE, Event.STAMP);
  private static final Pattern LOCKING =
      Pattern.compile(
          ".*((?<![bc])lock|acq|releas|mutex).*|rel|free|enter|exit|leave|take|give|grab|obtain|claim");
  private static final Pattern ACQUIRING =
      Pattern.compile("(?i)(lock[ _-]?)?acquired?|lock(ed)?|enter(ed)?([ _-]?(cs|critical.*))?");
  private static final int MAX_NAMED = 8;

  private OperationCoverage() {}

  /** The first call of each name that these properties pass over. */
  static List<Operation> unjudged(Analysis analysis, Collection<Property> properties) {
    Set<String> seen = new HashSet<>();
    return analysis.operations().stream()
        .filter(call -> seen.add(call.f()))
        .filter(call -> properties.stream().noneMatch(property -> property.judges(call.f())))
        .toList();
  }

  /** The first local event that is named like a grant, in a process that never calls acquire. */
  static OptionalInt localAcquire(Analysis analysis) {
    History history = analysis.history();
    // In a ShiViz log, which has vectors and nothing but local events, names are free text.
    if (history.stampKind().filter(Stamp.Vector.class::equals).isPresent()
        && (!history.links().isEmpty()
            || IntStream.range(0, history.size())
                .allMatch(event -> history.type(event) == EventType.LOCAL))) {
      return OptionalInt.empty();
    }
    BitSet callers = new BitSet();
    analysis.operations().stream()
        .filter(call -> call.f().equals(Event.ACQUIRE))
        .forEach(call -> callers.set(history.process(call.invoke())));
    return IntStream.range(0, history.size())
        .filter(
            event -> history.type(event) == EventType.LOCAL && !callers.get(history.process(event)))
        .filter(event -> ACQUIRING.matcher(String.valueOf(history.f(event))).matches())
        .findFirst();
  }

  /** Whether the history format gives this name no meaning. */
  static boolean isForeign(String name) {
    return !OF_FORMAT.contains(name);
  }

  /** Whether this looks like another word for acquire or release. */
  static boolean looksLikeLocking(String name) {
    return isForeign(name) && LOCKING.matcher(name).matches();
  }

  /** The operations as their history spells them, each with its first place. */
  static String names(History history, Collection<Operation> calls) {
    return calls.stream()
            .limit(MAX_NAMED)
            .map(
                call ->
                    TextFormat.clip(String.valueOf(history.f(call.invoke())), Phrases.MAX_NAME)
                        + " ("
                        + history.location(call.invoke())
                        + ")")
            .collect(Collectors.joining(", "))
        + (calls.size() > MAX_NAMED ? " and " + (calls.size() - MAX_NAMED) + " more" : "");
  }
}
