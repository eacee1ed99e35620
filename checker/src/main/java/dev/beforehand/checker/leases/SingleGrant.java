package dev.beforehand.checker.leases;

import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.leases.LeaseSegment.LeaseStatus;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import org.jspecify.annotations.Nullable;

/**
 * The property {@code single-grant}, the service's share of exclusion: it never promises one lock
 * to two clients at once.
 */
public final class SingleGrant extends LeaseProperty {
  public SingleGrant() {
    super("single-grant", "A lock service never grants a lock twice within a lease");
  }

  @Override
  @Nullable LeaseSegment culprit(LeaseSegment first, LeaseSegment second) {
    return first.isPromised() && second.isPromised() ? second : null;
  }

  @Override
  String summary(History history, LockLog lock, LeaseSegment later, LeaseSegment earlier) {
    String first = Phrases.who(history, earlier.hold().grant());
    String second = Phrases.who(history, later.hold().grant());
    String twice =
        "the service granted "
            + lock.name()
            + (lock.takesPermit(later.hold()) ? " too often: " : " twice: ");
    boolean firstExpired = earlier.status() == LeaseStatus.GRANTED_AFTER_EXPIRY;
    if (firstExpired || later.status() == LeaseStatus.GRANTED_AFTER_EXPIRY) {
      return twice
          + "to %s, and also to %s, whose lease it had already ended while it waited"
              .formatted(firstExpired ? second : first, firstExpired ? first : second);
    }
    if (later.status() == LeaseStatus.GRANTED_WITHOUT_ROOM) {
      return twice
          + "to %s, though it was taken all the way from that request to its grant, and %s held it"
              .formatted(second, first);
    }
    if (earlier.status() == LeaseStatus.GRANTED_AFTER_WAIT) {
      long granted = history.time(earlier.hold().grant());
      long waited = granted - history.time(earlier.hold().request().invoke());
      return twice
          + "to %s after a wait of %s, on a lease that was already over or nearly so, and to %s %s later"
              .formatted(
                  first,
                  Durations.format(waited),
                  second,
                  Durations.format(later.from() - granted));
    }
    String why =
        earlier.expiry() == LeaseSegment.NEVER
            ? "had not released it"
            : "had " + Durations.format(earlier.expiry() - later.from()) + " of its lease left";
    return twice + "%s held it while %s still %s".formatted(second, first, why);
  }
}
