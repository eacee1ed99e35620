package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;

/**
 * Finds the holds of one lock that overlap. Two holds are compared by happened-before, unless the
 * history is timed or a crash ended one of them: no message can tell of a crash.
 */
final class HoldOverlaps {

  private final Analysis analysis;
  private final History history;
  private final HoldOrder order;
  private final LockLog lock;

  HoldOverlaps(Analysis analysis, LockLog lock) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.order = new HoldOrder(analysis);
    this.lock = lock;
  }

  /** Counts each hold that begins before an earlier one that excludes it has ended. */
  void find(List<Hold> holds, FindingBuilder findings) {
    List<Hold> causal = holds.stream().filter(hold -> !order.isTimed(hold)).toList();
    eachBreakInChain(causal, (first, second) -> report(first, second, true, findings));
    if (causal.size() < holds.size()) {
      order
          .realTimeOf(holds)
          .ifPresentOrElse(
              time -> findInRealTime(holds, time, findings),
              () -> findWithoutRealTime(holds, findings));
    }
  }

  /** By transitivity, all holds are ordered if each one ends before the next in causal order. */
  private void eachBreakInChain(List<Hold> holds, BiConsumer<Hold, Hold> action) {
    List<Hold> sorted = order.inCausalOrder(holds);
    Hold longest = null;
    for (Hold hold : exclusive(sorted)) {
      if (longest != null && !order.happenedBefore(longest, hold)) {
        action.accept(longest, hold);
      }
      if (longest == null || rankOfEnd(hold) > rankOfEnd(longest)) {
        longest = hold;
      }
    }
    eachClashOfModes(sorted, order::happenedBefore, action);
  }

  private int rankOfEnd(Hold hold) {
    return hold.isOpen() ? Integer.MAX_VALUE : analysis.graph().rank(hold.end());
  }

  /**
   * Finds shared holds that overlap another process's exclusive one. If the exclusive ones are
   * apart, only those next to a shared hold can overlap it.
   */
  private void eachClashOfModes(
      List<Hold> sorted, BiPredicate<Hold, Hold> endsBefore, BiConsumer<Hold, Hold> action) {
    Hold writer = null;
    List<Hold> readers = new ArrayList<>();
    for (Hold hold : sorted) {
      if (hold.shared()) {
        if (writer != null && !isOneProcess(writer, hold) && !endsBefore.test(writer, hold)) {
          action.accept(writer, hold);
        }
        readers.add(hold);
        continue;
      }
      writer = hold;
      if (!readers.isEmpty()) {
        readers.removeIf(reader -> endsBefore.test(reader, hold));
        readers.stream()
            .filter(reader -> !isOneProcess(reader, hold))
            .forEach(reader -> action.accept(reader, hold));
        readers.removeIf(reader -> !isOneProcess(reader, hold));
      }
    }
  }

  private void findInRealTime(List<Hold> holds, RealTimeOrder time, FindingBuilder findings) {
    ToLongFunction<Hold> end = hold -> HoldOrder.end(time, hold);
    List<Hold> sorted = HoldOrder.inRealTime(time, holds);
    Hold longest = null;
    Hold longestTimed = null;
    for (Hold hold : exclusive(sorted)) {
      Hold rival = order.isTimed(hold) ? longest : longestTimed;
      if (rival != null && time.at(hold.grant()) < end.applyAsLong(rival)) {
        report(rival, hold, false, findings);
      }
      if (longest == null || end.applyAsLong(hold) > end.applyAsLong(longest)) {
        longest = hold;
      }
      if (order.isTimed(hold)
          && (longestTimed == null || end.applyAsLong(hold) > end.applyAsLong(longestTimed))) {
        longestTimed = hold;
      }
    }
    eachClashOfModes(
        sorted,
        (first, second) -> end.applyAsLong(first) <= time.at(second.grant()),
        (first, second) -> {
          if (order.isTimed(first) || order.isTimed(second)) {
            report(first, second, false, findings);
          }
        });
  }

  /** Causality can still prove that timed holds were apart, or that they overlapped. */
  private void findWithoutRealTime(List<Hold> holds, FindingBuilder findings) {
    // Two holds that surely overlap do so in every order that respects causality, so in this one.
    List<Hold> running = new ArrayList<>();
    for (Hold hold : order.inCausalOrder(holds)) {
      running.removeIf(old -> rankOfEnd(old) < analysis.graph().rank(hold.grant()));
      running.stream()
          .filter(old -> !(old.shared() && hold.shared()) && !isOneProcess(old, hold))
          .filter(old -> order.isTimed(old) || order.isTimed(hold))
          .filter(old -> order.surelyOverlap(old, hold))
          .findFirst()
          .ifPresent(old -> report(old, hold, false, findings));
      running.add(hold);
    }
    eachBreakInChain(holds, (first, second) -> findings.doubt(HoldOrder.needsTimes(analysis)));
  }

  private List<Hold> exclusive(List<Hold> holds) {
    return lock.readWrite() ? holds.stream().filter(lock::isExclusive).toList() : holds;
  }

  private boolean isOneProcess(Hold one, Hold other) {
    return history.process(one.grant()) == history.process(other.grant());
  }

  private void report(Hold first, Hold second, boolean causal, FindingBuilder findings) {
    String property = MutualExclusion.NAME;
    Witness witness = new Witness.Overlap(first, second, causal);
    findings.violation(() -> new Violation(property, summary(first, second, causal), witness));
  }

  private String summary(Hold first, Hold second, boolean causal) {
    String holder = Phrases.who(history, first.grant());
    String newcomer = Phrases.who(history, second.grant());
    if (causal && !first.isOpen() && !overlapInTime(first, second)) {
      return "%s and %s could have held %s together: %s was granted it%s with no word of %s's release"
          .formatted(holder, newcomer, lock.name(), newcomer, mode(second), holder);
    }
    return "%s was granted %s%s while %s still held it%s"
        .formatted(newcomer, lock.name(), mode(second), holder, mode(first));
  }

  private String mode(Hold hold) {
    return lock.readWrite() && !hold.shared() ? " exclusively" : Phrases.mode(hold);
  }

  private boolean overlapInTime(Hold first, Hold second) {
    long firstGrant = history.time(first.grant());
    long secondGrant = history.time(second.grant());
    return firstGrant != History.ABSENT
        && firstGrant <= secondGrant
        && secondGrant < history.time(first.end());
  }
}
