package dev.beforehand.reports.story;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.text.Wording;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Tells a clock's run in one line, as in "2 ids; the clock goes back 1 ms; 4,096 ids; ...". */
final class StepsInShort {
  private StepsInShort() {}

  /** The line, or nothing if the history is not of a clock that was tested by itself. */
  static String of(History history, List<Violation> violations) {
    if (!(history.header().about().get(StampFields.STEPS) instanceof String steps)) {
      return "";
    }
    return Wording.sentence(
        Wording.clause(
            "In short: "
                + steps
                + (violations.isEmpty() ? "" : outcome(history, violations.get(0)))));
  }

  private static String outcome(History history, Violation violation) {
    List<Integer> marked =
        violation.witness().culprits().stream().filter(event -> isGiven(history, event)).toList();
    if (marked.size() != 2) {
      return "";
    }
    int earlier = marked.get(0);
    int later = marked.get(1);
    boolean repeats =
        Objects.equals(history.value(earlier), history.value(later))
            && Objects.equals(history.stamp(earlier), history.stamp(later));
    boolean falls =
        violation.witness() instanceof Witness.StampConflict conflict
            ? !conflict.path().isEmpty()
            : violation.property().equals(Checker.MONOTONIC.name());
    return repeats || falls
        ? "; "
            + ordinal(history, later)
            + (repeats ? " repeats " : " is not above ")
            + ordinal(history, earlier)
        : "";
  }

  private static boolean isGiven(History history, int event) {
    return history.isStamped(event) || history.type(event) == EventType.OK;
  }

  private static String ordinal(History history, int event) {
    long number = count(history, event + 1);
    long after = count(history, history.size()) - number;
    if (number == 1 || after == 0) {
      return number == 1 ? "the first" : "the last";
    }
    return after == 1 ? "the last but one" : "number " + TextFormat.number(number);
  }

  /** How many stamps were given up to the end of the first so many events. */
  private static long count(History history, int events) {
    return IntStream.range(0, events)
        .mapToLong(event -> StampFields.folded(history, event) + (isGiven(history, event) ? 1 : 0))
        .sum();
  }
}
