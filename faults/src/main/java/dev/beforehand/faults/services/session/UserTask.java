package dev.beforehand.faults.services.session;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.Stopwatch;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;

/** Runs a user's code that steers servers, which may throw or hang. */
final class UserTask {
  private static final long POLL_MILLIS = 100;

  private UserTask() {}

  /**
   * Its result.
   *
   * @param what the subject of a sentence that says how it failed
   * @throws IncompleteRunException if it throws, or does not return within the limit
   */
  static <T> T call(String what, Duration limit, Callable<T> code) throws InterruptedException {
    FutureTask<T> task = new FutureTask<>(code);
    DaemonThreads.start("servers", task);
    try {
      return Stopwatch.await(task, limit);
    } catch (ExecutionException e) {
      throw new IncompleteRunException(
          what + " failed with " + Credentials.removeFrom(RootCause.describe(e)));
    } catch (TimeoutException e) {
      throw new IncompleteRunException(
          what + " did not end in " + Durations.format(limit.toNanos()));
    } finally {
      task.cancel(true);
    }
  }

  static void run(String what, Duration limit, Script.OwnFault code) throws InterruptedException {
    call(
        what,
        limit,
        () -> {
          code.apply();
          return true;
        });
  }

  /** Asks each question in turn until one is answered yes, and gives its number. */
  static int poll(String what, Duration limit, List<Callable<Boolean>> questions)
      throws InterruptedException {
    AtomicReference<String> lastError = new AtomicReference<>("");
    try {
      return call(
          what,
          limit,
          () -> {
            while (true) {
              for (int i = 0; i < questions.size(); i++) {
                try {
                  if (questions.get(i).call()) {
                    return i;
                  }
                } catch (InterruptedException e) {
                  throw e;
                } catch (Exception e) {
                  lastError.set(
                      "; the last error was " + Credentials.removeFrom(RootCause.describe(e)));
                }
              }
              Thread.sleep(POLL_MILLIS);
            }
          });
    } catch (IncompleteRunException e) {
      throw new IncompleteRunException(e.getMessage() + lastError.get());
    }
  }
}
