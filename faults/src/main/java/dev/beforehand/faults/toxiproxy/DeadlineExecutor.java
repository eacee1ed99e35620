package dev.beforehand.faults.toxiproxy;

import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Puts a deadline on the calls of the Toxiproxy client, which has none. */
final class DeadlineExecutor implements AutoCloseable {
  /** A call of the Toxiproxy client. */
  interface ApiCall extends Runnable {
    void call() throws IOException;

    @Override
    default void run() {
      try {
        call();
      } catch (IOException e) {
        throw new CompletionException(e);
      }
    }
  }

  private final Duration deadline;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("toxiproxy-call"));

  DeadlineExecutor(Duration deadline) {
    this.deadline = deadline;
  }

  /** An interrupt does not end the wait, so that cleaning up still works after one. */
  void run(String what, ApiCall call) {
    try {
      CompletableFuture.runAsync(call, threads)
          .orTimeout(deadline.toNanos(), TimeUnit.NANOSECONDS)
          .join();
    } catch (CompletionException e) {
      String problem =
          e.getCause() instanceof TimeoutException
              ? "did not " + what + " within " + Durations.format(deadline.toNanos())
              : "could not " + what + ": " + e.getCause();
      throw new ToxiproxyException("Toxiproxy " + problem, e);
    } catch (RejectedExecutionException e) {
      throw new ToxiproxyException("Toxiproxy was closed before it could " + what, e);
    }
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
