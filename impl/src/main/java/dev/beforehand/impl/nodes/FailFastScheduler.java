package dev.beforehand.impl.nodes;

import dev.beforehand.threads.SimulatedJvm;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A threaded node's executor: one simulated thread, on which a {@link Runnable} may not throw. */
final class FailFastScheduler extends ScheduledThreadPoolExecutor {
  FailFastScheduler() {
    super(1, work -> new Thread(work, "scheduler"));
    setRemoveOnCancelPolicy(true);
  }

  /** The superclass has {@code execute} and {@code submit} come here too. */
  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return super.schedule(failingFast(task), delay, unit);
  }

  @Override
  public <T> Future<T> submit(Runnable task, T result) {
    return super.submit(failingFast(task), result);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long first, long period, TimeUnit unit) {
    return super.scheduleAtFixedRate(failingFast(task), first, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long first, long period, TimeUnit unit) {
    return super.scheduleWithFixedDelay(failingFast(task), first, period, unit);
  }

  private static Runnable failingFast(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        SimulatedJvm.failWith(e);
      }
    };
  }
}
