package dev.beforehand.checker.readings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.clocks.ClockCondition;
import dev.beforehand.checker.locks.FencingTokens;
import dev.beforehand.checker.readings.MisplacedFields.Moved;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.TextFormat;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reviews the findings on one history. Where the checker had to guess what the recorder meant, a
 * verdict stands only if each other reasonable reading gives it too. Otherwise it is unknown, and
 * names the option that settles the question.
 */
public final class ReadingReview {
  private final Analysis analysis;
  private final History history;
  private final List<Property> properties;
  private final PropertyChoice choice;

  public ReadingReview(Analysis analysis, List<Property> properties, PropertyChoice choice) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.properties = properties;
    this.choice = choice;
  }

  /**
   * The property's finding, or an unknown one in its place.
   *
   * @throws InputException if a violation rests on stamps that are no vectors
   */
  public Finding review(Property property, Finding finding) {
    long dropped = HistoryOrigin.of(history).eventsDropped();
    if (finding.verdict() == Verdict.HOLDS && dropped > 0) {
      return Finding.unknown(
          "the history was cut short, and a violation may be in the %s dropped from it"
              .formatted(TextFormat.count(dropped, "event")));
    }
    if (history.isFromRuntime() || finding.verdict() == Verdict.UNKNOWN) {
      return finding;
    }
    boolean violated = finding.verdict() == Verdict.VIOLATED;
    if (violated && property instanceof ClockCondition) {
      requireVectorsOfProcesses();
    }
    for (OtherReading other : OtherReadings.of(analysis, property, finding, choice)) {
      if (disagrees(other, finding)) {
        return Finding.unknown(
            violated
                ? "%s, but not for certain if %s; %s"
                    .formatted(finding.summary(), other.condition(), other.remedy())
                : "it holds as read, but not for certain if %s; %s"
                    .formatted(other.condition(), other.remedy()));
      }
    }
    return finding;
  }

  /** An unknown finding for each property that was not judged, and that another field violates. */
  public Map<String, Finding> misplacedNumbers() {
    Map<String, Finding> findings = new LinkedHashMap<>();
    if (choice != PropertyChoice.INFERRED || history.isFromRuntime()) {
      return findings;
    }
    if (properties.stream().noneMatch(FencingTokens.class::isInstance)) {
      Property fencing = new FencingTokens();
      MisplacedNumbers.tokens(analysis).stream()
          .flatMap(moved -> ifViolated(fencing, moved, "fencing token", "token").stream())
          .findFirst()
          .ifPresent(finding -> findings.put(fencing.name(), finding));
    }
    if (properties.stream().noneMatch(ClockCondition.class::isInstance)) {
      Property clocks = new ClockCondition();
      MisplacedNumbers.stamps(history)
          .map(
              moved ->
                  new Moved(
                      moved.field(),
                      ArrayVectors.asVectors(moved.history()).orElse(moved.history())))
          .flatMap(moved -> ifViolated(clocks, moved, "stamp", "clock"))
          .ifPresent(finding -> findings.put(clocks.name(), finding));
    }
    return findings;
  }

  private Optional<Finding> ifViolated(
      Property property, Moved moved, String meaning, String proper) {
    return property.check(new Analysis(moved.history())).violations().stream()
        .findFirst()
        .map(
            violation ->
                Finding.unknown(
                    "%s, if \"%s\" is the %s; record it as \"%s\"%s%s"
                        .formatted(
                            violation.summary(),
                            moved.field(),
                            meaning,
                            proper,
                            history.isFromJepsen() ? " in JSON" : "",
                            properties.isEmpty() ? "" : ", or " + narrower() + " if it is not")));
  }

  private String narrower() {
    return "give --properties " + properties.stream().map(Property::name).collect(joining(","));
  }

  /** The finding about the operations that no property judged, unless the user left them out. */
  public Optional<Finding> unjudgedOperations() {
    if (choice == PropertyChoice.CALLER || history.isFromRuntime() || properties.isEmpty()) {
      return Optional.empty();
    }
    String narrower = narrower();
    // A header may leave out a property of the format's operations, but no property knows others.
    List<Operation> left =
        OperationCoverage.unjudged(analysis, properties).stream()
            .filter(
                call -> choice == PropertyChoice.INFERRED || OperationCoverage.isForeign(call.f()))
            .toList();
    if (left.isEmpty()) {
      return OperationCoverage.localAcquire(analysis).stream()
          .filter(event -> choice == PropertyChoice.INFERRED || !analysis.operations().isEmpty())
          .mapToObj(
              event ->
                  Finding.unknown(
                      "no property judged the local event %s (%s); record it as an invoke and an ok of acquire, or %s"
                          .formatted(history.f(event), history.location(event), narrower)))
          .findFirst();
    }
    return Optional.of(
        Finding.unknown(
            "no property judged %s; %sto judge only the rest, %s"
                .formatted(
                    OperationCoverage.names(history, left),
                    left.stream().anyMatch(call -> OperationCoverage.looksLikeLocking(call.f()))
                        ? "a lock's operations are named acquire and release; "
                        : "",
                    narrower)));
  }

  private static boolean disagrees(OtherReading other, Finding finding) {
    try {
      return other.finding().get().verdict() != finding.verdict();
    } catch (InputException e) {
      // A reading under which the history makes no sense is not a reasonable one.
      return false;
    }
  }

  /** An object such as a hybrid clock's {@code {"wall":7,"logical":0}} is no vector. */
  private void requireVectorsOfProcesses() {
    if (choice == PropertyChoice.CALLER
        || history.stampKind().orElseThrow() != Stamp.Vector.class) {
      return;
    }
    Set<String> processes = new HashSet<>(history.processes());
    int[] stamped = IntStream.range(0, history.size()).filter(history::isStamped).toArray();
    Supplier<Stream<String>> entries =
        () ->
            Arrays.stream(stamped)
                .mapToObj(event -> (Stamp.Vector) requireNonNull(history.stamp(event)))
                .flatMap(vector -> vector.processes().stream());
    if (entries.get().findAny().isPresent() && entries.get().noneMatch(processes::contains)) {
      throw history.badInput(
          stamped[0],
          "this \"clock\" is an object, and so a vector, but no entry such as \"%s\" names a process; write a hybrid stamp as an array such as [1700,9], or give --properties clock-condition if it is a vector"
              .formatted(entries.get().findFirst().orElseThrow()));
    }
  }
}
