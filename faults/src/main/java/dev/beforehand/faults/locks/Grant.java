package dev.beforehand.faults.locks;

import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * What the service promised with a lock.
 *
 * @param lease how long it promises the lock at least, counted from the call of acquire
 * @param session whether the promise ends with the client's connection
 * @param token the fencing token, if the service gives one
 * @param renewed whether the driver renews the lease by itself, until the release
 * @param lost what completes when the driver says that the lock is lost, if it does say
 */
public record Grant(
    @Nullable Duration lease,
    boolean session,
    @Nullable Long token,
    boolean renewed,
    @Nullable CompletionStage<?> lost) {
  private static final Duration LONGEST_LEASE = Duration.ofDays(36_500);

  /** A lease such as -1 for "never" would excuse every double grant, so it is refused. */
  public Grant {
    if (lease != null && (lease.isNegative() || lease.compareTo(LONGEST_LEASE) > 0)) {
      throw new IllegalArgumentException(
          "a lease is from 0 to 100 years; for one that never ends, use Grant.untilReleased()");
    }
  }

  /** A grant whose driver neither renews it nor tells of its loss. */
  public Grant(@Nullable Duration lease, boolean session, @Nullable Long token) {
    this(lease, session, token, false, null);
  }

  /** A lock whose driver renews this lease by itself, which a hold of several leases tests. */
  public static Grant renewedByDriver(Duration lease) {
    return new Grant(lease, false, null, true, null);
  }

  /** A lock that expires unless it is renewed. */
  public static Grant leased(Duration lease) {
    return new Grant(lease, false, null);
  }

  /** A lock that lasts as long as the connection. */
  public static Grant whileConnected() {
    return new Grant(null, true, null);
  }

  /** A lock that nothing but a release ends. */
  public static Grant untilReleased() {
    return new Grant(null, false, null);
  }

  /** This grant with a number that the service raises with each one. Never make one up. */
  public Grant withToken(long fencingToken) {
    return new Grant(lease, session, fencingToken, renewed, lost);
  }

  /** This grant for a holder that stops work when this completes. Its release follows as usual. */
  public Grant until(CompletionStage<?> loss) {
    return new Grant(lease, session, token, renewed, loss);
  }
}
