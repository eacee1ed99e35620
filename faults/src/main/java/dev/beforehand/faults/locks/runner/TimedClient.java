package dev.beforehand.faults.locks.runner;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Calls one {@link LockClient} on threads of its own, with a deadline on every call, so that a
 * driver that hangs cannot hang the run.
 */
final class TimedClient {
  /** A call threw or hung. */
  static final class CallFailedException extends Exception {
    CallFailedException(String reason, @Nullable Throwable cause) {
      super(reason, cause);
    }

    boolean hung() {
      return getCause() instanceof TimeoutException;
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
    return await(client);
  }

  Optional<Grant> tryAcquire(Duration wait) throws CallFailedException, InterruptedException {
    LockClient lock = connected();
    return await(
        calls.submit(() -> requireNonNull(lock.tryAcquire(wait), "tryAcquire returned null")));
  }

  void release() throws CallFailedException, InterruptedException {
    LockClient lock = connected();
    await(
        calls.submit(
            () -> {
              lock.release();
              return true;
            }));
  }

  Optional<Duration> renew(LockClient.Renewing lock)
      throws CallFailedException, InterruptedException {
    try {
      return await(renewals.submit(() -> requireNonNull(lock.renew(), "renew returned null")));
    } catch (RejectedExecutionException e) {
      throw new CallFailedException("the client was closed", e);
    }
  }

  /** Closes the client, also one that connects only later, and returns without waiting. */
  CompletableFuture<?> close() {
    calls.shutdownNow();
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

  private <T> T await(Future<T> call) throws CallFailedException, InterruptedException {
    try {
      return call.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw new CallFailedException(RootCause.describe(e), e.getCause());
    } catch (TimeoutException e) {
      throw new CallFailedException("no answer in " + Durations.format(limit.toNanos()), e);
    }
  }
}
