package dev.beforehand.faults.locks.client;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.services.session.TimedClient;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The calls of a lock's adapter, as a {@link TimedClient} makes them. */
final class LockCalls {
  private LockCalls() {}

  static TimedClient.AdapterCall<LockClient, Optional<Grant>> tryAcquire(
      Duration wait, boolean shared) {
    return lock ->
        requireNonNull(
            shared ? ((LockClient.ReadWrite) lock).tryAcquireShared(wait) : lock.tryAcquire(wait),
            "tryAcquire returned null");
  }

  static TimedClient.AdapterTask<LockClient> release(boolean shared) {
    return shared ? lock -> ((LockClient.ReadWrite) lock).releaseShared() : LockClient::release;
  }

  /** A renewal, if it is still wanted just before the call: a release may have got in ahead. */
  static TimedClient.AdapterCall<LockClient, Optional<Duration>> renew(BooleanSupplier wanted) {
    return lock ->
        wanted.getAsBoolean()
            ? requireNonNull(((LockClient.Renewing) lock).renew(), "renew returned null")
            : Optional.empty();
  }
}
