package dev.beforehand.checker.readings;

import static java.util.stream.Collectors.joining;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.clocks.ClockCondition;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.checker.readings.UnexplainedFields.Reading;
import dev.beforehand.checker.readings.UnexplainedFields.Role;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reviews the findings on a history that others recorded. A verdict stands only if each other
 * reasonable reading gives it too. Otherwise it is unknown, and names the option that settles it.
 */
public final class ReadingReview {
  private static final int MAX_FIELDS = 1_000;
  private static final int MAX_NAMED = 6;

  private ReadingReview() {}

  /**
   * The property's finding, or an unknown one in its place.
   *
   * @throws InputException if a violation rests on stamps that are no vectors
   */
  public static Finding review(
      Analysis analysis, Property property, Finding finding, PropertyChoice choice) {
    History history = analysis.history();
    HistoryOrigin origin = HistoryOrigin.of(history);
    Verdict verdict = finding.verdict();
    if (verdict == Verdict.HOLDS && origin.eventsDropped() > 0) {
      return Finding.unknown(
          "the history was cut short, and a violation may be in the %s dropped from it"
              .formatted(TextFormat.count(origin.eventsDropped(), "event")));
    }
    if (history.isFromRuntime() || verdict == Verdict.UNKNOWN) {
      return finding;
    }
    if (verdict == Verdict.VIOLATED
        && property instanceof ClockCondition
        && choice != PropertyChoice.CALLER) {
      ClockCondition.requireVectorsOfProcesses(history);
    }
    String asRead =
        (verdict == Verdict.VIOLATED ? finding.summary() : "it holds as read")
            + ", but not for certain ";
    for (var other : new OtherReadings(analysis, property, finding, choice).readings.entrySet()) {
      if (differs(other.getValue(), verdict)) {
        return Finding.unknown(asRead + "if " + other.getKey());
      }
    }
    if (origin.explainsFields()
        || property instanceof ClockCondition
        || analysis.operations().stream().noneMatch(call -> property.judges(call.f()))) {
      return finding;
    }
    List<String> doubts = fieldsInDoubt(analysis, property, verdict, true);
    return doubts.isEmpty()
        ? finding
        : Finding.unknown(
            asRead
                + doubts.stream().distinct().limit(MAX_NAMED).collect(joining(", or "))
                + "; if not, any mapping says so, such as key=key");
  }

  /** A clause for each field that changes the verdict in some role. */
  private static List<String> fieldsInDoubt(
      Analysis analysis, Property property, Verdict verdict, boolean lookFurther) {
    // More keys or fewer grants make no holds overlap, and more processes only those that nest.
    boolean anyRole = verdict == Verdict.VIOLATED || property instanceof Linearizable;
    if (!anyRole && LockUsage.of(analysis).equals(new LockUsage(null, null))) {
      return List.of();
    }
    UnexplainedFields fields = new UnexplainedFields(analysis);
    if (fields.names().size() > MAX_FIELDS) {
      return List.of("if one of its " + fields.names().size() + " fields matters (give --field)");
    }
    List<String> doubts = new ArrayList<>();
    for (String field : fields.names()) {
      for (Reading reading : fields.readings(field)) {
        Optional<History> other =
            anyRole || reading.role() == Role.PROCESS ? reading.history().get() : Optional.empty();
        Analysis read = other.map(Analysis::new).orElse(analysis);
        if (other.isPresent() && differs(() -> property.check(read), verdict)) {
          doubts.add(reading.clause());
          // One mapping ends every doubt, so those that this one would leave are named with it.
          if (lookFurther && doubts.size() == 1 && reading.role() != Role.EVENT) {
            doubts.addAll(fieldsInDoubt(read, property, property.check(read).verdict(), false));
          }
        }
      }
    }
    return doubts;
  }

  private static boolean differs(Supplier<Finding> other, Verdict verdict) {
    try {
      return other.get().verdict() != verdict;
    } catch (InputException e) {
      // A reading under which the history makes no sense is not a reasonable one.
      return false;
    }
  }
}
