package dev.beforehand.threads;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs a piece of ordinary Java as a simulated program. */
final class Programs {
  static final long START_MILLIS = 1_800_000_000_000L;

  interface Main extends Callable<Object>, Serializable {}

  private Programs() {}

  static Object run(Main main) {
    return run(1, main);
  }

  static Object run(long seed, Main main) {
    return run(seed, new ArrayList<>(), main);
  }

  /** What it returns. It then crashes. */
  static Object run(long seed, List<String> log, Callable<Object> main) {
    List<Object> result = new ArrayList<>();
    SimulatedJvm.Host host =
        new SimulatedJvm.Host() {
          @Override
          public long wallNanos(long nowNanos) {
            return START_MILLIS * 1_000_000 + nowNanos;
          }

          @Override
          public void log(String line) {
            log.add(line);
          }
        };
    try (SimulatedJvm jvm = new SimulatedJvm(seed, host)) {
      jvm.spawn(
          "main", () -> result.add(SimulatedClasses.copyOut(SimulatedClasses.copyIn(main).call())));
      while (result.isEmpty()) {
        if (jvm.nextWakeNanos() == SimulatedJvm.NEVER) {
          return "deadlock";
        }
        jvm.run(jvm.nextWakeNanos());
      }
    }
    return result.get(0);
  }

  /** The virtual time, from within a program. */
  static long millis() {
    return System.currentTimeMillis() - START_MILLIS;
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs each on a thread of its own, and waits for all. */
  static void together(Runnable... tasks) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (Runnable task : tasks) {
      threads.add(new Thread(task));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
