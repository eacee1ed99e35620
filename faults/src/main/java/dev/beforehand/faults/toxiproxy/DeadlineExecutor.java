package dev.beforehand.faults.toxiproxy;

import dev.beforehand.histories.util.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Puts a deadline on the calls of the Toxiproxy client, which has none. */
final class DeadlineExecutor implements AutoCloseable {
  /** A call with no result. */
  interface VoidCall {
    void run() throws IOException;
  }

  private final Duration deadline;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "toxiproxy-call");
            thread.setDaemon(true);
            return thread;
          });

  DeadlineExecutor(Duration deadline) {
    this.deadline = deadline;
  }

  /** An interrupt is kept for the caller, so that cleaning up still works after one. */
  <T> T get(String what, Callable<T> call) {
    long end = System.nanoTime() + deadline.toNanos();
    boolean interrupted = false;
    try {
      Future<T> answer = threads.submit(call);
      while (true) {
        try {
          return answer.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (TimeoutException e) {
      String limit = Durations.format(deadline.toNanos());
      throw new ToxiproxyException("Toxiproxy did not " + what + " within " + limit, e);
    } catch (ExecutionException e) {
      throw new ToxiproxyException("Toxiproxy could not " + what + ": " + e.getCause(), e);
    } catch (java.util.concurrent.RejectedExecutionException e) {
      throw new ToxiproxyException("Toxiproxy was closed before it could " + what, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void run(String what, VoidCall action) {
    get(
        what,
        () -> {
          action.run();
          return true;
        });
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
