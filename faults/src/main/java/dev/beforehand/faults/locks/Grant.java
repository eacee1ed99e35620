package dev.beforehand.faults.locks;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the service promised with a lock.
 *
 * @param lease how long it promises the lock at least, counted from the call of acquire
 * @param session whether the promise ends with the client's connection
 * @param token the fencing token, if the service gives one
 */
public record Grant(@Nullable Duration lease, boolean session, @Nullable Long token) {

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
    return new Grant(lease, session, fencingToken);
  }
}
