package dev.beforehand.reports.story;

import dev.beforehand.checker.Hold;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.DisplayOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One hold of a lock, with the positions in the history of its grant, its end and its lease's end.
 * The lease ends where the checker says that it does.
 *
 * @param leaseEnd when its lease, as last renewed, runs out; none if it has no lease
 */
public record HoldSpan(
    Hold hold, AxisPosition from, AxisPosition until, @Nullable AxisPosition leaseEnd) {

  private static final int MAX_SHOWN = 100;

  /** The holds that have an event of the excerpt in them. */
  static List<HoldSpan> of(
      DisplayOrder order, HistoryExcerpt excerpt, WitnessExplanation explanation) {
    return near(order, excerpt)
        .filter(hold -> excerpt.touches(order.position(hold.grant()), order.position(hold.end())))
        .limit(MAX_SHOWN)
        .map(explanation::span)
        .toList();
  }

  /** The holds of the excerpt's processes and lock, from its first event to its last. */
  public static Stream<Hold> near(DisplayOrder order, HistoryExcerpt excerpt) {
    return order.locks.stream()
        .filter(lock -> excerpt.matchesKey(lock.key()))
        .flatMap(lock -> lock.holds().stream())
        .filter(hold -> excerpt.hasLane(hold.grant()))
        .filter(hold -> excerpt.meets(order.position(hold.grant()), order.position(hold.end())));
  }

  public static HoldSpan of(DisplayOrder order, Hold hold) {
    long called = order.history.time(hold.request().invoke());
    long end = order.leases == null ? Long.MAX_VALUE : order.leases.leaseEnd(hold);
    // The end means nothing if the call that it counts from has no time.
    boolean known = order.hasTimes() && called != History.ABSENT && end >= called;
    AxisPosition leaseEnd = known && end != Long.MAX_VALUE ? order.before(end) : null;
    return new HoldSpan(hold, order.position(hold.grant()), order.position(hold.end()), leaseEnd);
  }

  /**
   * Whether the lease, counted from the call, was over by the grant. The service may have begun to
   * count much later, so it need not really have run out.
   */
  public boolean expiresWhileWaiting() {
    return leaseEnd != null && leaseEnd.time() < from.time();
  }

  /** What a diagram writes where the lease runs out. */
  public String expiryLabel() {
    return expiresWhileWaiting() ? "lease may end" : "lease ends";
  }

  /** When the lease ran out, if that was before the hold ended. */
  public Optional<AxisPosition> expiry() {
    return Optional.ofNullable(leaseEnd)
        .filter(end -> end.time() < until.time() || (hold.isOpen() && end.time() == until.time()));
  }
}
