package dev.beforehand.explore;

import dev.beforehand.faults.sim.HandlerHeartbeat;
import dev.beforehand.histories.util.DaemonThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a loop's iterations on a fixed pool of threads. The calling thread does none of them, so it
 * stays free to notice a handler that never returns.
 */
final class ParallelFor implements AutoCloseable {

  private final ExecutorService pool;
  private final int threads;

  ParallelFor(int threads) {
    this.threads = threads;
    this.pool = Executors.newFixedThreadPool(threads, DaemonThreads.named("explorer"));
  }

  /**
   * Does a task for each number below {@code count}. What a task throws is thrown here, once no
   * other is still running and using up memory.
   *
   * @param giveUp asked after each {@link HandlerHeartbeat#awaitPoll} that ends with work left
   * @return false if it gave up
   */
  boolean forEach(int count, IntConsumer task, BooleanSupplier giveUp) {
    AtomicInteger taken = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable share =
        () -> {
          try {
            for (int i = taken.getAndIncrement(); i < count; i = taken.getAndIncrement()) {
              task.accept(i);
            }
          } catch (RuntimeException | Error e) {
            taken.set(count);
            failure.set(e);
          }
        };
    List<Future<Boolean>> shares = new ArrayList<>();
    for (int i = 0; i < Math.min(threads, count); i++) {
      shares.add(pool.submit(share, true));
    }
    for (Future<Boolean> one : shares) {
      while (HandlerHeartbeat.awaitPoll(one).isEmpty()) {
        if (giveUp.getAsBoolean()) {
          return false;
        }
      }
    }
    if (failure.get() instanceof Error error) {
      throw error;
    }
    if (failure.get() instanceof RuntimeException exception) {
      throw exception;
    }
    return true;
  }

  void forEach(int count, IntConsumer task) {
    forEach(count, task, () -> false);
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
