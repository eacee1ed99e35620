package dev.beforehand.faults.live;

import dev.beforehand.histories.util.DaemonThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One thread that runs tasks in the order of their times, so that they need no locks. */
public final class EventLoop implements AutoCloseable {
  private final ScheduledThreadPoolExecutor thread;
  private final Consumer<Throwable> onFailure;
  private final CompletableFuture<Void> terminated = new CompletableFuture<>();

  public EventLoop(String name, Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    thread =
        new ScheduledThreadPoolExecutor(
            1, DaemonThreads.named(name), new ThreadPoolExecutor.DiscardPolicy()) {
          @Override
          protected void terminated() {
            terminated.complete(null);
          }
        };
    thread.setRemoveOnCancelPolicy(true);
  }

  public void soon(Runnable task) {
    thread.execute(guarded(task));
  }

  /** Runs the task when {@link System#nanoTime} gets there, and returns a way to cancel it. */
  public Runnable at(long nanoTime, Runnable task) {
    Future<?> future =
        thread.schedule(guarded(task), nanoTime - System.nanoTime(), TimeUnit.NANOSECONDS);
    return () -> future.cancel(false);
  }

  private Runnable guarded(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        onFailure.accept(e);
      }
    };
  }

  /** Lets the tasks that are due finish, and drops the later ones. */
  @Override
  public void close() {
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    thread.shutdown();
    terminated.join();
  }
}
