package dev.beforehand.threads.runtime;

import static dev.beforehand.threads.runtime.SimulatedThread.NEVER;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets the threads of one program run one at a time, in an order that the seed picks. A thread that
 * blocks hands over to the next itself, and the last hands back to the driver, which is the real
 * thread that began the step. Each handover is a volatile write, so nothing here needs a lock.
 */
public final class ThreadScheduler {
  // Threads can wake each other for ever, and time would then never pass.
  private static final int MAX_TURNS_IN_A_STEP = 500;
  private static final long FIRST_BUSY_NANOS = 100_000;
  private static final long MAX_UNWINDING_NANOS = 5_000_000_000L;

  /** Unwinds the threads of a program that has stopped. No handler of theirs can catch it. */
  private static final class Stopped extends Error {
    Stopped() {
      super("the simulated program has stopped", null, false, false);
    }
  }

  /** The threads that have started and not ended. */
  final List<SimulatedThread> live = new ArrayList<>();

  /** The threads that hold a monitor and are not running. No other monitor can be contended. */
  final List<SimulatedThread> monitorHolders = new ArrayList<>();

  /** The threads that wait to enter a monitor. */
  final List<SimulatedThread> contenders = new ArrayList<>();

  /** The threads that wait to be notified. */
  final List<SimulatedThread> waiters = new ArrayList<>();

  final SplittableRandom order;
  long nowNanos;

  // Sorted by number, so that it does not matter in which order they were woken.
  private final List<SimulatedThread> ready = new ArrayList<>();
  private final List<SimulatedThread> readyLast = new ArrayList<>();
  private final List<SimulatedThread> endedWithWake = new ArrayList<>();
  private final int firstSwitchGap;
  private int switchGap;
  private int untilSwitch;
  private int turns;
  private long turnsGiven;
  private int busySteps;
  private long busyUntil;
  private boolean failed;
  private volatile boolean stopped;
  private volatile @Nullable SimulatedThread running;
  private volatile @Nullable Thread driver;

  ThreadScheduler(SplittableRandom order) {
    this.order = order;
    this.firstSwitchGap = 4 << (3 * order.nextInt(4));
  }

  public long nowNanos() {
    return nowNanos;
  }

  /** When a thread can next run. */
  public long nextWakeNanos() {
    long next = NEVER;
    for (SimulatedThread thread : live) {
      next = Math.min(next, thread.ready ? nowNanos : thread.wakeNanos);
    }
    return stopped ? NEVER : next;
  }

  /**
   * Tells of each thread whose timed wait has begun, moved or ended since the last call. The
   * keep-alive time of a pool is worth no step of its own, and runs out at the next.
   */
  public void reportWakeTimes(ObjLongConsumer<Thread> listener) {
    endedWithWake.forEach(thread -> listener.accept(thread.thread, NEVER));
    endedWithWake.clear();
    for (SimulatedThread thread : live) {
      long wakeNanos = thread.idle && thread.wakeNanos > busyUntil ? NEVER : thread.wakeNanos;
      if (wakeNanos != thread.reportedWakeNanos) {
        thread.reportedWakeNanos = wakeNanos;
        listener.accept(thread.thread, wakeNanos);
      }
    }
  }

  /** Moves time on, and lets threads run until all are blocked. The caller is the driver. */
  public void beginStep(long nanos) {
    if (stopped) {
      throw new IllegalStateException("the program has stopped");
    }
    nowNanos = Math.max(nowNanos, nanos);
    for (SimulatedThread thread : live) {
      if (thread.wakeNanos <= nowNanos) {
        wake(thread);
      }
    }
    turns = 0;
    switchGap = firstSwitchGap;
    untilSwitch = 1 + order.nextInt(switchGap);
    driver = Thread.currentThread();
    SimulatedThread first = pick();
    if (first != null) {
      handTo(first);
    }
  }

  /** The carrier that is running, or null once the step is over. The driver is then unparked. */
  public @Nullable Thread runningCarrier() {
    for (SimulatedThread thread = running; thread != null; thread = running) {
      Carrier carrier = thread.carrier;
      if (carrier != null) {
        return carrier;
      }
      // It is between two threads.
      LockSupport.parkNanos(1_000_000);
    }
    return null;
  }

  /** How many turns threads have had, at least up to the last {@link #runningCarrier}. */
  public long turnsGiven() {
    return turnsGiven;
  }

  public boolean isInStep() {
    return running != null;
  }

  void wake(SimulatedThread thread) {
    if (thread.ready || stopped || (thread.carrier == null && thread.tasks.isEmpty())) {
      return;
    }
    thread.ready = true;
    List<SimulatedThread> queue = thread.runsLast ? readyLast : ready;
    int place = queue.size();
    while (place > 0 && queue.get(place - 1).number > thread.number) {
      place--;
    }
    queue.add(place, thread);
  }

  /** A call has returned, so the threads were working and not keeping each other busy. */
  void noteProgress() {
    turns = 0;
  }

  /** A point at which the running thread may be switched out. Within a step they grow rarer. */
  void maySwitch(SimulatedThread thread) {
    if (!ready.isEmpty() && --untilSwitch <= 0) {
      switchGap = Math.min(2 * switchGap, 1 << 30);
      untilSwitch = 1 + order.nextInt(switchGap);
      yieldTurn(thread);
    }
  }

  void yieldTurn(SimulatedThread thread) {
    wake(thread);
    block(thread, NEVER);
  }

  void block(SimulatedThread thread, long wakeNanos) {
    throwIfStopped();
    Carrier carrier = requireNonNull(thread.carrier);
    carrier.suspensions++;
    boolean holdsMonitors = thread.monitors.holdsAny();
    if (holdsMonitors) {
      monitorHolders.add(thread);
    }
    thread.wakeNanos = wakeNanos;
    SimulatedThread next = pick();
    if (next != thread) {
      handTo(next);
      carrier.awaitSignal();
    }
    carrier.suspensions--;
    throwIfStopped();
    if (holdsMonitors) {
      monitorHolders.remove(thread);
    }
  }

  /** Runs this thread, and then any next ones that have no carrier yet, which saves handovers. */
  void carry(Carrier carrier, SimulatedThread first) {
    SimulatedThread thread = first;
    do {
      carrier.thread = thread;
      thread.carrier = carrier;
      carrier.setContextClassLoader(thread.program.loader);
      carrier.suspensions = 0;
      thread.runTasks();
      carrier.suspensions = 1;
      if (stopped) {
        carrier.release();
        thread.carrier = null;
        LockSupport.unpark(driver);
        return;
      }
      finish(thread);
      thread = pick();
    } while (thread != null && thread.carrier == null);
    carrier.release();
    handTo(thread);
  }

  private void finish(SimulatedThread thread) {
    thread.carrier = null;
    if (thread.ready) {
      thread.ready = false;
      (thread.runsLast ? readyLast : ready).remove(thread);
    }
    if (!thread.isWorker) {
      thread.ended = true;
      live.remove(thread);
      MonitorHooks.notifyOfEnd(thread);
      if (thread.reportedWakeNanos != NEVER) {
        endedWithWake.add(thread);
      }
      for (SimulatedThread other : live) {
        if (other.joined == thread) {
          wake(other);
        }
      }
    }
  }

  private @Nullable SimulatedThread pick() {
    if (failed) {
      return null;
    }
    if (!ready.isEmpty() && ++turns > MAX_TURNS_IN_A_STEP) {
      postponeReadyThreads();
    }
    List<SimulatedThread> queue = ready.isEmpty() ? readyLast : ready;
    if (queue.isEmpty()) {
      busySteps = nowNanos < busyUntil ? busySteps : 0;
      return null;
    }
    SimulatedThread next = queue.remove(queue.size() == 1 ? 0 : order.nextInt(queue.size()));
    next.ready = false;
    next.wakeNanos = NEVER;
    turnsGiven++;
    running = next;
    return next;
  }

  private void postponeReadyThreads() {
    busyUntil = nowNanos + (FIRST_BUSY_NANOS << Math.min(busySteps++ / 2, 13));
    for (SimulatedThread thread : ready) {
      thread.ready = false;
      thread.wakeNanos = busyUntil;
    }
    ready.clear();
  }

  private void handTo(@Nullable SimulatedThread next) {
    if (next == null) {
      Thread waiting = driver;
      running = null;
      LockSupport.unpark(waiting);
      return;
    }
    Carrier carrier = next.carrier;
    if (carrier == null) {
      carrier = Carrier.acquire();
      carrier.thread = next;
      next.carrier = carrier;
    }
    carrier.signal();
  }

  /** Ends the step as soon as the running thread blocks or ends. */
  void fail() {
    failed = true;
  }

  boolean isStopped() {
    return stopped;
  }

  void throwIfStopped() {
    if (stopped) {
      throw new Stopped();
    }
  }

  /** Unwinds each thread in turn. One that is stuck outside the simulation does so when it can. */
  void stop() {
    stopped = true;
    driver = Thread.currentThread();
    boolean interrupted = Thread.interrupted();
    for (SimulatedThread thread : List.copyOf(live)) {
      Carrier carrier = thread.carrier;
      if (carrier != null && thread != running) {
        carrier.signal();
        long since = System.nanoTime();
        while (thread.carrier != null && System.nanoTime() - since < MAX_UNWINDING_NANOS) {
          LockSupport.parkNanos(MAX_UNWINDING_NANOS);
          interrupted |= Thread.interrupted();
        }
      }
    }
    live.clear();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
