package dev.beforehand.explore;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The threads of a search. The thread that gives them work stays free to watch them. */
final class ParallelFor implements AutoCloseable {
  static final Duration POLL = Duration.ofMillis(100);

  private final ExecutorService pool;
  private final int threads;

  ParallelFor(int threads) {
    this.threads = threads;
    this.pool =
        Executors.newFixedThreadPool(
            threads,
            work -> {
              // Java cannot stop a thread that is stuck in a handler.
              Thread thread = new Thread(work, "beforehand-explorer");
              thread.setDaemon(true);
              return thread;
            });
  }

  /**
   * Does a task for each number below {@code count}. What a task throws is thrown here, once no
   * other is still running and using up memory.
   *
   * @param giveUp asked after each {@link #POLL} of waiting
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
    List<Future<?>> shares = new ArrayList<>();
    for (int i = 0; i < Math.min(threads, count); i++) {
      shares.add(pool.submit(share));
    }
    for (Future<?> one : shares) {
      while (!isDone(one)) {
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

  private static boolean isDone(Future<?> share) {
    try {
      share.get(POLL.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
