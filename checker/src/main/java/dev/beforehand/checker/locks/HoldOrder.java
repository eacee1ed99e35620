package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Hold;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The two ways to tell that one hold ended before another began: by messages, and in real time. */
final class HoldOrder {
  private final Analysis analysis;

  HoldOrder(Analysis analysis) {
    this.analysis = analysis;
  }

  /** Why holds that messages do not order cannot be judged. */
  static String needsTimes(Analysis analysis) {
    return "some holds must be compared in real time, which this history does not give, as "
        + analysis.whyNoRealTime();
  }

  /** Whether the hold is compared in real time, as one that a crash ended always is. */
  boolean isTimed(Hold hold) {
    return analysis.isTimed() || hold.crashed();
  }

  /** The holds by their grants, in an order in which causes come first. */
  List<Hold> inCausalOrder(List<Hold> holds) {
    return holds.stream()
        .sorted(Comparator.comparingInt(hold -> analysis.graph().rank(hold.grant())))
        .toList();
  }

  boolean happenedBefore(Hold first, Hold second) {
    return !first.isOpen() && analysis.graph().happenedBefore(first.end(), second.grant());
  }

  /** Whether messages alone prove that the two overlapped in real time. */
  boolean surelyOverlap(Hold one, Hold other) {
    return beganBeforeEnd(one, other) && beganBeforeEnd(other, one);
  }

  private boolean beganBeforeEnd(Hold hold, Hold other) {
    return other.isOpen() || analysis.graph().happenedBefore(hold.grant(), other.end());
  }

  /** The real-time order, if it places all these holds. A restart need not have a time. */
  Optional<RealTimeOrder> realTimeOf(List<Hold> holds) {
    return analysis
        .realTime()
        .filter(time -> holds.stream().allMatch(hold -> end(time, hold) != History.ABSENT));
  }

  static List<Hold> inRealTime(RealTimeOrder time, List<Hold> holds) {
    return holds.stream()
        .sorted(
            Comparator.<Hold>comparingLong(hold -> time.at(hold.grant()))
                .thenComparingLong(hold -> end(time, hold)))
        .toList();
  }

  static long end(RealTimeOrder time, Hold hold) {
    return hold.isOpen() ? Long.MAX_VALUE : time.at(hold.end());
  }
}
