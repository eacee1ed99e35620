package dev.beforehand.harness.search;

import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.HandlerHeartbeat;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/** Threads that run users' code, and a watch on them for a handler that never returns. */
final class WatchedExecutor implements AutoCloseable {

  /** A handler did not return. Java cannot stop its thread, which is left as a daemon. */
  static final class StuckHandlerException extends Exception {
    final transient Run run;

    StuckHandlerException(Run run) {
      this.run = run;
    }
  }

  private final ExecutorService pool;
  private final Map<Thread, HandlerHeartbeat<Function<Duration, Run>>> heartbeats =
      new ConcurrentHashMap<>();
  private final Map<FutureTask<?>, Thread> threadOfTask = new ConcurrentHashMap<>();
  private final List<Thread> started = new CopyOnWriteArrayList<>();
  private final Duration limit;

  WatchedExecutor(int threads, Duration limit) {
    this.limit = limit;
    this.pool =
        Executors.newFixedThreadPool(
            threads,
            work -> {
              Runnable watched =
                  () -> {
                    heartbeats.put(Thread.currentThread(), HandlerHeartbeat.ofSimulator());
                    work.run();
                  };
              Thread thread = new Thread(watched, "beforehand-worker");
              thread.setDaemon(true);
              // A task's error goes to its future. On a full heap the pool's own code fails too.
              thread.setUncaughtExceptionHandler(
                  (dying, error) -> {
                    if (!(error instanceof OutOfMemoryError)) {
                      dying.getThreadGroup().uncaughtException(dying, error);
                    }
                  });
              started.add(thread);
              return thread;
            });
  }

  /** Does one task on a thread of its own, under watch. */
  static <T> T watched(Duration limit, Callable<T> task) throws StuckHandlerException {
    try (WatchedExecutor workers = new WatchedExecutor(1, limit)) {
      return workers.await(workers.submit(task));
    }
  }

  <T> FutureTask<T> submit(Callable<T> task) {
    FutureTask<T> future = new FutureTask<>(task);
    pool.execute(
        () -> {
          threadOfTask.put(future, Thread.currentThread());
          future.run();
        });
    return future;
  }

  /**
   * The task's result. What it throws is thrown here. A handler that is stuck in another task
   * counts only if it blocks this one, so which run is reported does not depend on the threads.
   */
  <T> T await(FutureTask<T> task) throws StuckHandlerException {
    while (true) {
      Optional<T> result = HandlerHeartbeat.awaitPoll(task);
      if (result.isPresent()) {
        threadOfTask.remove(task);
        return result.get();
      }
      Thread own = threadOfTask.get(task);
      boolean blocked = own == null || own.getState() == Thread.State.BLOCKED;
      for (var worker : heartbeats.entrySet()) {
        if (!blocked && !worker.getKey().equals(own)) {
          continue;
        }
        Optional<Run> run = worker.getValue().abandonIfStuck(limit).map(end -> end.apply(limit));
        if (run.isPresent()) {
          throw new StuckHandlerException(run.get());
        }
      }
    }
  }

  /**
   * Stops the threads and waits for them, each for no longer than a handler may take. On a full
   * heap they would otherwise take all the room that is needed to say so.
   */
  void drain() {
    try {
      close();
    } finally {
      // By index, since an iterator takes memory.
      for (int i = 0; i < started.size(); i++) {
        try {
          started.get(i).join(limit.toMillis() + 1);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
