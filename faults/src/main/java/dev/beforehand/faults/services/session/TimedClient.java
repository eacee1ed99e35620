package dev.beforehand.faults.services.session;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.Stopwatch;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls one adapter on threads of its own, with a deadline on every call, so that a driver that
 * hangs cannot hang the run.
 */
public final class TimedClient<C> {
  /** A call of the adapter. */
  public interface AdapterCall<C, T> {
    T on(C adapter) throws Exception;
  }

  /** A call of the adapter that returns nothing. */
  public interface AdapterTask<C> {
    void on(C adapter) throws Exception;
  }

  /** How a call failed. */
  public enum FailureMode {
    THREW,
    /** The adapter threw a {@link TimeoutException}, as some do when the wait is over. */
    TIMED_OUT,
    HUNG,
    NOT_CONNECTED
  }

  /** A call threw or hung. It has no cause, since a driver's exception may quote a password. */
  public static final class CallFailedException extends Exception {
    public final FailureMode mode;
    public final long calledAt;
    final long connectedAt;

    private CallFailedException(String reason, FailureMode mode, long connectedAt, long calledAt) {
      super(Credentials.removeFrom(reason));
      this.mode = mode;
      this.connectedAt = connectedAt;
      this.calledAt = calledAt;
    }

    public String reason() {
      return String.valueOf(getMessage());
    }
  }

  private final ExecutorService calls =
      Executors.newSingleThreadExecutor(DaemonThreads.named("call"));
  private final ExecutorService renewals =
      Executors.newSingleThreadExecutor(DaemonThreads.named("renew"));
  private final CompletableFuture<C> client = new CompletableFuture<>();
  private final Duration limit;
  private final long connectedAt = System.nanoTime();

  private final AdapterTask<C> closer;
  private volatile @Nullable Thread caller;

  /** Begins to connect. */
  TimedClient(Callable<C> connector, AdapterTask<C> closer, Duration limit) {
    this.limit = limit;
    this.closer = closer;
    client.completeAsync(
        () -> {
          caller = Thread.currentThread();
          try {
            return requireNonNull(connector.call(), "the connector returned null");
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        calls);
  }

  public C connected() throws CallFailedException, InterruptedException {
    return await(client, System.nanoTime());
  }

  /** Makes a call on the thread that connected. */
  public <T> T call(AdapterCall<C, T> call) throws CallFailedException, InterruptedException {
    return call(calls, call);
  }

  public void run(AdapterTask<C> task) throws CallFailedException, InterruptedException {
    call(
        adapter -> {
          task.on(adapter);
          return true;
        });
  }

  /** Makes a call on another thread, since the client's own is busy. */
  public <T> T callAside(AdapterCall<C, T> call) throws CallFailedException, InterruptedException {
    return call(renewals, call);
  }

  /**
   * The classes that the client's thread is in now, from the adapter down, and then those of the
   * adapter's fields, since a driver may work on other threads.
   */
  List<String> classesInUse() {
    Thread thread = caller;
    List<String> names = new ArrayList<>();
    if (thread != null && client.isDone() && !client.isCompletedExceptionally()) {
      Stream.of(thread.getStackTrace()).forEach(frame -> names.add(0, frame.getClassName()));
      Stream.of(client.join().getClass().getDeclaredFields())
          .forEach(field -> names.add(field.getType().getName()));
    }
    return names;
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
        adapter -> {
          try {
            closer.on(adapter);
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        task -> DaemonThreads.start("close", task));
  }

  private <T> T call(ExecutorService thread, AdapterCall<C, T> call)
      throws CallFailedException, InterruptedException {
    C adapter = connected();
    long calledAt = System.nanoTime();
    try {
      return await(thread.submit(() -> call.on(adapter)), calledAt);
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
