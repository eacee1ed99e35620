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
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Finds more holds at once than a lock has permits: holds of which none happened before another or,
 * where one of them must be compared in real time, holds that share an instant.
 */
final class PermitOverruns {
  private final Analysis analysis;
  private final History history;
  private final HoldOrder order;
  private final LockLog lock;

  PermitOverruns(Analysis analysis, LockLog lock) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.order = new HoldOrder(analysis);
    this.lock = lock;
  }

  void find(List<Hold> holds, FindingBuilder findings) {
    if (holds.size() <= lock.permits()) {
      return;
    }
    List<Hold> causal = holds.stream().filter(hold -> !order.isTimed(hold)).toList();
    List<Hold> concurrent = concurrent(causal);
    if (!concurrent.isEmpty()) {
      findings.violation(() -> violation(order.inCausalOrder(concurrent), true));
    }
    if (causal.size() < holds.size()) {
      order
          .realTimeOf(holds)
          .ifPresentOrElse(
              time -> findInRealTime(holds, time, findings),
              () -> findWithoutRealTime(holds, findings));
    }
  }

  private List<Hold> concurrent(List<Hold> holds) {
    return Antichains.find(order.inCausalOrder(holds), lock.permits() + 1, order::happenedBefore);
  }

  private void findInRealTime(List<Hold> holds, RealTimeOrder time, FindingBuilder findings) {
    Queue<Hold> running =
        new PriorityQueue<>(Comparator.comparingLong(hold -> HoldOrder.end(time, hold)));
    for (Hold hold : HoldOrder.inRealTime(time, holds)) {
      while (!running.isEmpty()
          && HoldOrder.end(time, running.element()) <= time.at(hold.grant())) {
        running.remove();
      }
      if (running.size() >= lock.permits()
          && (order.isTimed(hold) || running.stream().anyMatch(order::isTimed))) {
        findings.violation(
            () -> violation(HoldOrder.inRealTime(time, oneTooMany(running, hold)), false));
      }
      running.add(hold);
    }
  }

  private List<Hold> oneTooMany(Collection<Hold> running, Hold newcomer) {
    List<Hold> all = new ArrayList<>(running.stream().limit(lock.permits()).toList());
    all.add(newcomer);
    return all;
  }

  /** Causality can still prove that there never were too many, or that there were. */
  private void findWithoutRealTime(List<Hold> holds, FindingBuilder findings) {
    List<Hold> concurrent = concurrent(holds);
    if (concurrent.isEmpty()) {
      return;
    }
    // Intervals of which each two overlap share an instant.
    if (concurrent.stream()
        .allMatch(
            one ->
                concurrent.stream()
                    .allMatch(other -> one.equals(other) || order.surelyOverlap(one, other)))) {
      findings.violation(() -> violation(order.inCausalOrder(concurrent), false));
    } else {
      findings.doubt(HoldOrder.needsTimes(analysis));
    }
  }

  /** The violation of these holds, which are in the order of their grants. */
  private Violation violation(List<Hold> holds, boolean causal) {
    Witness.Overlap witness = Witness.Overlap.of(holds, causal, null);
    String permits = TextFormat.count(lock.permits(), "permit");
    String summary =
        causal && !shareAnInstant(holds)
            ? "%s could have held %s together, though it has %s: none was granted it with word of another's release"
                .formatted(Phrases.holders(history, holds), lock.name(), permits)
            : "%s was granted %s%s while %s still held it, though it has %s"
                .formatted(
                    Phrases.who(history, witness.second().grant()),
                    lock.name(),
                    Phrases.mode(witness.second()),
                    Phrases.holders(history, holds.subList(0, lock.permits())),
                    permits);
    return new Violation(MutualExclusion.NAME, summary, witness);
  }

  /** Whether the last of the holds was granted during all the others, by the times. */
  private boolean shareAnInstant(List<Hold> holds) {
    long last = analysis.history().time(holds.get(holds.size() - 1).grant());
    return holds.stream()
        .allMatch(
            hold ->
                history.time(hold.grant()) <= last
                    && (hold.isOpen()
                        || (last != History.ABSENT && last < history.time(hold.end()))));
  }
}
