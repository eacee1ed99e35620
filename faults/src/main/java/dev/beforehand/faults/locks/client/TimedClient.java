package dev.beforehand.faults.locks.client;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.Stopwatch;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/**
 * Calls one {@link LockClient} on threads of its own, with a deadline on every call, so that a
 * driver that hangs cannot hang the run.
 */
final class TimedClient {
  /** How a call failed. */
  enum FailureMode {
    THREW,
    /** The adapter threw a {@link TimeoutException}, as some do when the wait is over. */
    TIMED_OUT,
    HUNG,
    NOT_CONNECTED
  }

  /** A call threw or hung. It has no cause, since a driver's exception may quote a password. */
  static final class CallFailedException extends Exception {
    final FailureMode mode;
    final long connectedAt;
    final long calledAt;

    private CallFailedException(String reason, FailureMode mode, long connectedAt, long calledAt) {
      super(Credentials.removeFrom(reason));
      this.mode = mode;
      this.connectedAt = connectedAt;
      this.calledAt = calledAt;
    }

    String reason() {
      return String.valueOf(getMessage());
    }
  }

  private final ExecutorService calls =
      Executors.newSingleThreadExecutor(DaemonThreads.named("call"));
  private final ExecutorService renewals =
      Executors.newSingleThreadExecutor(DaemonThreads.named("renew"));
  private final CompletableFuture<LockClient> client = new CompletableFuture<>();
  private final Duration limit;
  private final long connectedAt = System.nanoTime();

  /** Begins to connect. */
  TimedClient(LockClient.Connector connector, ClientSetup setup, Duration limit) {
    this.limit = limit;
    client.completeAsync(
        () -> {
          try {
            return requireNonNull(connector.connect(setup), "the connector returned null");
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        calls);
  }

  LockClient connected() throws CallFailedException, InterruptedException {
    return await(client, System.nanoTime());
  }

  Optional<Grant> tryAcquire(Duration wait, boolean shared)
      throws CallFailedException, InterruptedException {
    LockClient lock = connected();
    return call(
        calls,
        () ->
            requireNonNull(
                shared
                    ? ((LockClient.ReadWrite) lock).tryAcquireShared(wait)
                    : lock.tryAcquire(wait),
                "tryAcquire returned null"));
  }

  void release(boolean shared) throws CallFailedException, InterruptedException {
    LockClient lock = connected();
    call(
        calls,
        () -> {
          if (shared) {
            ((LockClient.ReadWrite) lock).releaseShared();
          } else {
            lock.release();
          }
          return true;
        });
  }

  /**
   * Renews the lease.
   *
   * @param waiting whether the client's own thread is busy with an acquire, so that another must do
   * @param wanted asked just before the call, since a release may have got in ahead of it
   */
  Optional<Duration> renew(LockClient.Renewing lock, boolean waiting, BooleanSupplier wanted)
      throws CallFailedException, InterruptedException {
    return call(
        waiting ? renewals : calls,
        () ->
            wanted.getAsBoolean()
                ? requireNonNull(lock.renew(), "renew returned null")
                : Optional.empty());
  }

  /** Closes the client, also one that connects only later, and returns without waiting. */
  CompletableFuture<?> close() {
    // A driver that is interrupted while it connects leaves its threads behind, with nothing to
    // close.
    if (client.isDone()) {
      calls.shutdownNow();
    } else {
      calls.shutdown();
    }
    renewals.shutdownNow();
    return client.thenAcceptAsync(
        lock -> {
          try {
            lock.close();
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        task -> DaemonThreads.start("close", task));
  }

  private <T> T call(ExecutorService thread, Callable<T> call)
      throws CallFailedException, InterruptedException {
    long calledAt = System.nanoTime();
    try {
      return await(thread.submit(call), calledAt);
    } catch (RejectedExecutionException e) {
      throw new CallFailedException(
          "the client was closed", FailureMode.NOT_CONNECTED, connectedAt, calledAt);
    }
  }

  private <T> T await(Future<T> call, long calledAt)
      throws CallFailedException, InterruptedException {
    try {
      return Stopwatch.await(call, limit);
    } catch (ExecutionException e) {
      FailureMode mode =
          client.isCompletedExceptionally()
              ? FailureMode.NOT_CONNECTED
              : e.getCause() instanceof TimeoutException
                  ? FailureMode.TIMED_OUT
                  : FailureMode.THREW;
      throw new CallFailedException(RootCause.describe(e), mode, connectedAt, calledAt);
    } catch (TimeoutException e) {
      throw new CallFailedException(
          "no answer in " + Durations.format(limit.toNanos()),
          FailureMode.HUNG,
          connectedAt,
          calledAt);
    }
  }
}
