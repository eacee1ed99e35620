package dev.beforehand.workloads.calls;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.util.Durations;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the final reads of a history that does not mark them, as Jepsen's often do not. */
public final class UnmarkedFinalReads {

  /** Maelstrom waits twice as long before its final reads. */
  private static final long SILENCE_NANOS = 5 * Durations.SECOND;

  private UnmarkedFinalReads() {}

  /**
   * The last round of the reads that end the history after a long time with no call open or made.
   */
  static Set<Operation> afterSilence(History history, List<Operation> calls) {
    if (calls.stream().anyMatch(call -> history.time(call.invoke()) == History.ABSENT)) {
      return Set.of();
    }
    List<Operation> inOrder =
        calls.stream()
            .sorted(Comparator.comparingLong(call -> history.time(call.invoke())))
            .toList();
    int first = inOrder.size();
    long busyUntil = Long.MIN_VALUE;
    for (int place = 0; place < inOrder.size(); place++) {
      Operation call = inOrder.get(place);
      long began = history.time(call.invoke());
      if (!isRead(call)) {
        first = inOrder.size();
      } else if (place > 0 && began - busyUntil >= SILENCE_NANOS) {
        first = place;
      }
      busyUntil = Math.max(busyUntil, began);
      if (call.end() != History.NONE) {
        busyUntil = Math.max(busyUntil, history.time(call.end()));
      }
    }
    return lastRound(history, inOrder.subList(first, inOrder.size()));
  }

  /**
   * The last reads, back to where a process succeeds a second time. A test that goes on reading
   * allows its earlier reads to be stale.
   */
  private static Set<Operation> lastRound(History history, List<Operation> reads) {
    Set<String> served = new HashSet<>();
    Set<Operation> round = new HashSet<>();
    for (int place = reads.size() - 1; place >= 0; place--) {
      Operation read = reads.get(place);
      if (read.isOk() && !served.add(history.processName(read.invoke()))) {
        break;
      }
      round.add(read);
    }
    return round;
  }

  /**
   * The read that decides in Jepsen's checkers of sets: of those that succeeded, the last to begin.
   * If the history ends in reads that all failed, it is those.
   */
  public static Set<Operation> last(RealTimeOrder order, List<Operation> calls) {
    List<Operation> inOrder =
        calls.stream().sorted(Comparator.comparingLong(call -> order.at(call.invoke()))).toList();
    int first = inOrder.size();
    while (first > 0 && isRead(inOrder.get(first - 1))) {
      first--;
    }
    List<Operation> atEnd = inOrder.subList(first, inOrder.size());
    if (!atEnd.isEmpty() && atEnd.stream().noneMatch(Operation::isOk)) {
      return Set.copyOf(atEnd);
    }
    return inOrder.stream()
        .filter(call -> call.isOk() && isRead(call))
        .reduce((earlier, later) -> later)
        .map(Set::of)
        .orElse(Set.of());
  }

  private static boolean isRead(Operation call) {
    return call.f().equals(Event.READ);
  }
}
