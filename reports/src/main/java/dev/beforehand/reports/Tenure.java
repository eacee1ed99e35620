package dev.beforehand.reports;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.History;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hold as it is drawn.
 *
 * @param lease from the call of its acquire to the end of its last renewal, if it has one
 */
record Tenure(Hold hold, Moment from, Moment until, @Nullable Lease lease) {

  private static final int MAX_SHOWN = 100;

  /** The time for which a holder can count on the lock. */
  record Lease(Moment from, Moment until) {}

  /** The holds that have an event of the excerpt in them. */
  static List<Tenure> of(Chronicle chronicle, Excerpt excerpt) {
    return near(chronicle, excerpt)
        .filter(hold -> excerpt.touches(chronicle.of(hold.grant()), chronicle.of(hold.end())))
        .limit(MAX_SHOWN)
        .map(hold -> of(chronicle, hold))
        .toList();
  }

  /** The holds of the excerpt's processes and lock, from its first event to its last. */
  static Stream<Hold> near(Chronicle chronicle, Excerpt excerpt) {
    return chronicle.locks.stream()
        .filter(lock -> excerpt.isAbout(lock.key()))
        .flatMap(lock -> lock.holds().stream())
        .filter(hold -> excerpt.hasLane(hold.grant()))
        .filter(hold -> excerpt.meets(chronicle.of(hold.grant()), chronicle.of(hold.end())));
  }

  static Tenure of(Chronicle chronicle, Hold hold) {
    return new Tenure(
        hold, chronicle.of(hold.grant()), chronicle.of(hold.end()), lease(chronicle, hold));
  }

  private static @Nullable Lease lease(Chronicle chronicle, Hold hold) {
    History history = chronicle.history;
    if (!chronicle.hasTimes() || history.lease(hold.grant()) == History.ABSENT) {
      return null;
    }
    Operation request = hold.request();
    Operation last = request;
    for (Operation call : chronicle.renewals(history.process(hold.grant()))) {
      if (call.invoke() > request.invoke()
          && (hold.isOpen() || call.invoke() < hold.end())
          && (call.key() == null || call.key().equals(request.key()))) {
        last = call;
      }
    }
    // A client cannot know when the server began to count, so only its own call is a safe start.
    long called = chronicle.of(last.invoke()).time();
    long length = Math.min(history.lease(last.end()), Long.MAX_VALUE - Math.max(0, called));
    return new Lease(chronicle.of(request.invoke()), chronicle.before(called + length));
  }

  /**
   * Whether the lease, counted from the call, was over by the grant. The service may have begun to
   * count much later, so it need not really have run out.
   */
  boolean lapsesWhileWaiting() {
    return lease != null && lease.until().time() < from.time();
  }

  /** What a diagram writes where the lease runs out. */
  String lapseLabel() {
    return lapsesWhileWaiting() ? "lease may end" : "lease ends";
  }

  /** When the lease ran out, if that was before the hold ended. */
  Optional<Moment> lapse() {
    return Optional.ofNullable(lease).map(Lease::until).filter(end -> end.time() < until.time());
  }
}
