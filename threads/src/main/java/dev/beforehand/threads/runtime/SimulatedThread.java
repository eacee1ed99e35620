package dev.beforehand.threads.runtime;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The simulation's side of a {@link Thread}. That object is never started: a {@link Carrier} runs
 * its code, and rewritten code takes it for the current thread.
 */
final class SimulatedThread {
  static final long NEVER = Long.MAX_VALUE;

  // A thread that does this much without blocking is taken to be waiting for something.
  private static final int SPIN_LIMIT = 100_000;
  private static final long FIRST_SPIN_NANOS = 100_000;

  final Program program;
  final ThreadScheduler scheduler;
  final Thread thread;
  final int number;
  final Queue<Callable<?>> tasks = new ArrayDeque<>(1);
  final HeldMonitors monitors = new HeldMonitors();

  /** Null before the thread first runs, and whenever it has no task. */
  volatile @Nullable Carrier carrier;

  boolean started;
  boolean ended;

  /** Whether it waits for more tasks when it has done those that it has. */
  boolean isWorker;

  /** Whether it runs only when no other thread can. */
  boolean runsLast;

  /** Whether it is a pool's thread with no work, whose timed wait only ends the thread. */
  boolean idle;

  boolean ready;
  boolean permit;
  long wakeNanos = NEVER;
  long reportedWakeNanos = NEVER;

  /** Above 0, it goes on until it blocks, and is not switched out by chance. */
  int unswitchable;

  /** The thread that it has joined. */
  @Nullable SimulatedThread joined;

  private int spinning;
  private int spinSleeps;

  SimulatedThread(Program program, Thread thread, int number) {
    this.program = program;
    this.scheduler = program.scheduler;
    this.thread = thread;
    this.number = number;
  }

  void runTasks() {
    try {
      for (Callable<?> task = tasks.poll(); task != null; task = tasks.poll()) {
        resetSpinning();
        task.call();
        scheduler.throwIfStopped();
      }
    } catch (Throwable thrown) {
      if (!scheduler.isStopped()) {
        handleUncaught(thrown);
      }
    }
  }

  private void handleUncaught(Throwable thrown) {
    Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
    if (handler == null || handler.getClass() == ThreadGroup.class) {
      handler = program.defaultHandler;
    }
    try {
      // The simulator's own threads have nobody else to answer to.
      if (handler == null || program.isOwn(this)) {
        program.fail(thread, thrown, null);
      } else {
        handler.uncaughtException(thread, thrown);
      }
    } catch (Throwable again) {
      program.fail(thread, again, null);
    }
  }

  /** The virtual time that is so long from now. */
  long after(long nanos) {
    return nanos >= NEVER - scheduler.nowNanos ? NEVER : scheduler.nowNanos + nanos;
  }

  boolean isBefore(long nanos) {
    return scheduler.nowNanos < nanos;
  }

  /** Blocks until it is woken, or until this time. It may return early, so callers loop. */
  void blockUntil(long nanos) {
    resetSpinning();
    scheduler.block(this, nanos);
  }

  /** Likewise, but it lets go of the monitor meanwhile if code of the JDK has really entered it. */
  void blockOn(Object monitor, long nanos) {
    Carrier own = requireNonNull(carrier);
    own.realMonitor = Thread.holdsLock(monitor) ? monitor : null;
    try {
      blockUntil(nanos);
    } finally {
      own.realMonitor = null;
    }
  }

  /** Lets time pass, whatever wakes or interrupts the thread. */
  void holdUp(long nanos) {
    for (long end = after(nanos); isBefore(end); ) {
      scheduler.block(this, end);
    }
  }

  /**
   * Counts work that may be part of a busy wait. Time stands still while a thread runs, so one that
   * has done much of it sleeps, and for longer if it goes on.
   */
  void spin(int work) {
    spinning += work;
    if (spinning > SPIN_LIMIT) {
      spinning = 0;
      holdUp(FIRST_SPIN_NANOS << Math.min(spinSleeps++ / 16, 12));
    }
  }

  void resetSpinning() {
    spinning = 0;
    spinSleeps = 0;
  }
}
