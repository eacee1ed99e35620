package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/**
 * Finds the holds of one lock that overlap. Two holds are compared by happened-before, unless the
 * history is timed or a crash ended one of them: no message can tell of a crash.
 */
final class HoldOverlaps {

  private static final String NEEDS_TIMES =
      "some holds must be compared in real time, which this history does not give:"
          + " add \"time\" to every operation and crash";

  private final Analysis analysis;
  private final History history;
  private final LockLog lock;

  HoldOverlaps(Analysis analysis, LockLog lock) {

    this.analysis = analysis;
    this.history = analysis.history();
    this.lock = lock;
  }

  /** Counts each hold that begins before an earlier one has ended. */
  void find(List<Hold> holds, FindingBuilder findings) {
    List<Hold> causal = holds.stream().filter(hold -> !isTimed(hold)).toList();
    if (!causal.isEmpty()) {
      eachBreakInChain(causal, (first, second) -> report(first, second, true, findings));
    }
    if (causal.size() < holds.size()) {
      analysis
          .realTime()
          .ifPresentOrElse(
              time -> findInRealTime(holds, time, findings),
              () -> findWithoutRealTime(holds, findings));
    }
  }

  private boolean isTimed(Hold hold) {
    return analysis.isTimed() || hold.crashed();
  }

  /** By transitivity, all holds are ordered if each one ends before the next in causal order. */
  private void eachBreakInChain(List<Hold> holds, BiConsumer<Hold, Hold> action) {
    CausalGraph graph = analysis.graph();
    List<Hold> sorted = new ArrayList<>(holds);
    sorted.sort(Comparator.comparingInt(hold -> graph.rank(hold.grant())));
    Hold longest = sorted.get(0);
    for (Hold hold : sorted.subList(1, sorted.size())) {
      if (longest.isOpen() || !graph.happenedBefore(longest.end(), hold.grant())) {
        action.accept(longest, hold);
      }
      if (!longest.isOpen()
          && (hold.isOpen() || graph.rank(hold.end()) > graph.rank(longest.end()))) {
        longest = hold;
      }
    }
  }

  private void findInRealTime(List<Hold> holds, RealTimeOrder time, FindingBuilder findings) {
    ToLongFunction<Hold> end = hold -> hold.isOpen() ? Long.MAX_VALUE : time.at(hold.end());
    if (holds.stream().anyMatch(hold -> end.applyAsLong(hold) == History.ABSENT)) {
      // A restart without a crash before it need not have a time.
      findWithoutRealTime(holds, findings);
      return;
    }
    List<Hold> sorted = new ArrayList<>(holds);
    sorted.sort(
        Comparator.<Hold>comparingLong(hold -> time.at(hold.grant())).thenComparingLong(end));
    Hold longest = null;
    Hold longestTimed = null;
    for (Hold hold : sorted) {
      Hold rival = isTimed(hold) ? longest : longestTimed;
      if (rival != null && time.at(hold.grant()) < end.applyAsLong(rival)) {
        report(rival, hold, false, findings);
      }
      if (longest == null || end.applyAsLong(hold) > end.applyAsLong(longest)) {
        longest = hold;
      }
      if (isTimed(hold)
          && (longestTimed == null || end.applyAsLong(hold) > end.applyAsLong(longestTimed))) {
        longestTimed = hold;
      }
    }
  }

  /** Causality can still prove that timed holds were apart, or that they overlapped. */
  private void findWithoutRealTime(List<Hold> holds, FindingBuilder findings) {
    CausalGraph graph = analysis.graph();
    List<Hold> sorted = new ArrayList<>(holds);
    sorted.sort(Comparator.comparingInt(hold -> graph.rank(hold.grant())));
    // Two holds that surely overlap do so in every order that respects causality, so in this one.
    List<Hold> running = new ArrayList<>();
    for (Hold hold : sorted) {
      running.removeIf(old -> !old.isOpen() && graph.rank(old.end()) < graph.rank(hold.grant()));
      running.stream()
          .filter(old -> isTimed(old) || isTimed(hold))
          .filter(old -> beganBeforeEnd(old, hold) && beganBeforeEnd(hold, old))
          .findFirst()
          .ifPresent(old -> report(old, hold, false, findings));
      running.add(hold);
    }
    eachBreakInChain(holds, (first, second) -> findings.doubt(NEEDS_TIMES));
  }

  private boolean beganBeforeEnd(Hold hold, Hold other) {
    return other.isOpen() || analysis.graph().happenedBefore(hold.grant(), other.end());
  }

  private void report(Hold first, Hold second, boolean causal, FindingBuilder findings) {
    String property = Checker.EXCLUSION.name();
    Witness witness = new Witness.Overlap(first, second, causal);
    findings.violation(() -> new Violation(property, summary(first, second, causal), witness));
  }

  private String summary(Hold first, Hold second, boolean causal) {
    String holder = Phrases.who(history, first.grant());
    String newcomer = Phrases.who(history, second.grant());
    if (causal && !first.isOpen() && !overlapInTime(first, second)) {
      return "%s and %s could have held %s together: %s was granted it with no word of %s's release"
          .formatted(holder, newcomer, lock.name(), newcomer, holder);
    }
    return "%s was granted %s while %s still held it".formatted(newcomer, lock.name(), holder);
  }

  private boolean overlapInTime(Hold first, Hold second) {
    long firstGrant = history.time(first.grant());
    long secondGrant = history.time(second.grant());
    return firstGrant != History.ABSENT
        && firstGrant <= secondGrant
        && secondGrant < history.time(first.end());
  }
}
