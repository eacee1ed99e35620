package dev.beforehand.reports;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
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
  private static final String RENEW = "renew";
  private static final int MAX_SHOWN = 100;

  /** The time for which a holder can count on the lock. */
  record Lease(Moment from, Moment until) {}

  /** The holds that have an event of the excerpt in them. */
  static List<Tenure> of(Chronicle chronicle, Excerpt excerpt) {
    List<Operation> renewals =
        chronicle.operations.stream()
            .filter(call -> call.isOk() && call.f().equals(RENEW))
            .toList();
    return Chronicle.<List<LockLog>>ifWellFormed(chronicle.analysis::locks, List.of()).stream()
        .filter(lock -> excerpt.isAbout(lock.key()))
        .flatMap(lock -> lock.holds().stream())
        .filter(hold -> excerpt.hasLane(hold.grant()))
        .filter(hold -> excerpt.meets(chronicle.of(hold.grant()), chronicle.of(hold.end())))
        .filter(hold -> excerpt.touches(chronicle.of(hold.grant()), chronicle.of(hold.end())))
        .limit(MAX_SHOWN)
        .map(
            hold ->
                new Tenure(
                    hold,
                    chronicle.of(hold.grant()),
                    chronicle.of(hold.end()),
                    lease(chronicle, hold, renewals)))
        .toList();
  }

  private static @Nullable Lease lease(Chronicle chronicle, Hold hold, List<Operation> renewals) {
    History history = chronicle.history;
    if (!chronicle.hasTimes() || history.lease(hold.grant()) == History.ABSENT) {
      return null;
    }
    Stream<Operation> own =
        renewals.stream()
            .filter(call -> history.process(call.invoke()) == history.process(hold.grant()))
            .filter(call -> call.key() == null || call.key().equals(hold.request().key()))
            .filter(call -> call.invoke() > hold.grant())
            .filter(call -> hold.isOpen() || call.invoke() < hold.end())
            .filter(call -> history.lease(call.end()) != History.ABSENT);
    // A client cannot know when the server began to count, so only its own call is a safe start.
    long until =
        Stream.concat(Stream.of(hold.request()), own)
            .mapToLong(call -> chronicle.of(call.invoke()).time() + history.lease(call.end()))
            .max()
            .orElseThrow();
    return new Lease(chronicle.of(hold.request().invoke()), chronicle.atTime(until));
  }

  /** When the lease ran out, if that was while the lock was held. */
  Optional<Moment> lapse() {
    return Optional.ofNullable(lease)
        .map(Lease::until)
        .filter(end -> end.time() < until.time() && end.place() > from.place());
  }
}
