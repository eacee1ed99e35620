package dev.beforehand.faults.live;

import dev.beforehand.faults.Fault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.util.DaemonThreads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * The clock, the threads and the fault plan of one run in real time. The state of the run's clients
 * and deployment is used under one lock. Any thread may take it, which is faster than handing each
 * message to another.
 */
public final class LiveRun implements RunTimer, Executor, AutoCloseable {
  private final long origin;
  private final CompletableFuture<Ending> end = new CompletableFuture<>();
  private final EventLoop loop = new EventLoop("timer", this::fail);
  private final ExecutorService faultThreads =
      Executors.newCachedThreadPool(DaemonThreads.named("fault"));
  // Fair, so that a node which floods cannot keep the timers out.
  private final Lock lock = new ReentrantLock(true);
  private int unhealed;
  private long healedAt;
  private volatile boolean abandoned;

  /** A run whose time counts from this {@link System#nanoTime}. */
  public LiveRun(long origin) {
    this.origin = origin;
  }

  @Override
  public long now() {
    return System.nanoTime() - origin;
  }

  @Override
  public void at(long time, Runnable task) {
    loop.at(origin + time, () -> execute(task));
  }

  /** Runs a task under the lock, unless the run is over. If it throws, the run fails. */
  @Override
  public void execute(Runnable task) {
    lock.lock();
    try {
      if (!end.isDone() && !abandoned) {
        task.run();
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    } finally {
      lock.unlock();
    }
  }

  /**
   * Likewise, for a task with a result.
   *
   * @throws CancellationException if the run is over
   */
  public <T> T call(Supplier<T> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    execute(() -> result.complete(task.get()));
    result.cancel(false);
    return result.join();
  }

  /**
   * Carries out a plan whose times count from now, and gives each fault its whole length. Call it
   * once, under the lock.
   */
  public void follow(List<Fault> plan, FaultTarget deployment, Runnable whenHealed) {
    // The plan itself counts as one, so that an empty one heals too.
    unhealed = plan.size() + 1;
    Runnable onHealed =
        () -> {
          healedAt = now();
          if (--unhealed == 0) {
            whenHealed.run();
          }
        };
    for (Fault fault : plan) {
      at(
          now() + fault.startNanos(),
          () -> faultThreads.execute(() -> inject(fault, deployment, onHealed)));
    }
    onHealed.run();
  }

  private void inject(Fault fault, FaultTarget deployment, Runnable onHealed) {
    try {
      FaultTracker.InjectedFault injected = deployment.begin(fault);
      TimeUnit.NANOSECONDS.sleep(injected.isOver() ? 0 : fault.durationNanos());
      injected.heal();
      execute(onHealed);
    } catch (InterruptedException | RuntimeException | Error e) {
      fail(e);
    }
  }

  /** When the plan's last fault healed, or {@code Long.MAX_VALUE} if some are still to. */
  public long healedAt() {
    return unhealed > 0 ? Long.MAX_VALUE : healedAt;
  }

  public void stop(Ending ending) {
    end.complete(ending);
  }

  /** Ends the run, and has {@link #await} throw this. */
  public void fail(Throwable failure) {
    if (!abandoned) {
      end.completeExceptionally(failure);
    }
  }

  /** On Ctrl-C. The run never ends, so that nothing is reported of processes that were killed. */
  public void abandon() {
    abandoned = true;
  }

  /** Waits for the end of the run. */
  public Ending await() throws InterruptedException {
    try {
      return end.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  /** Ends the run if it has not ended, and waits for a task that is under way. */
  @Override
  public void close() {
    end.cancel(false);
    execute(() -> {});
    loop.close();
    faultThreads.shutdownNow();
  }
}
