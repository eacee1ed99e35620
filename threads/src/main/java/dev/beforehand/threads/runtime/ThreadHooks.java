package dev.beforehand.threads.runtime;

import static dev.beforehand.threads.runtime.SimulatedThread.NEVER;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Starting, sleeping, joining, interrupting and parking, on which all of the JDK's locks rest. */
public final class ThreadHooks {
  private static final int YIELD_WORK = 1_000;
  private static final long NO_PARKING = -1;

  private ThreadHooks() {}

  public static boolean isSimulated() {
    return Carrier.current() != null;
  }

  public static Thread currentThread() {
    return simulatedOr(Thread.currentThread());
  }

  public static Thread simulatedOr(Thread real) {
    SimulatedThread self = Carrier.current();
    return self == null ? real : self.thread;
  }

  /** Begins each exception handler, so that none runs after a crash. */
  public static void beforeHandler() {
    SimulatedThread self = Carrier.carried();
    if (self != null) {
      self.scheduler.throwIfStopped();
    }
  }

  /** Comes before each jump backwards. */
  public static void beforeLoop() {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.spin(1);
    }
  }

  /**
   * Comes before each use of a volatile field or of {@code java.util.concurrent}. It may be a busy
   * wait whose loop is in the JDK, as in a stream.
   */
  public static void maySwitch() {
    SimulatedThread self = Carrier.current();
    if (self != null && self.unswitchable == 0) {
      self.spin(1);
      self.scheduler.maySwitch(self);
    }
  }

  /** The calling thread goes on until it blocks, or until {@link #allowSwitches}. */
  static void forbidSwitches() {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.unswitchable++;
    }
  }

  static void allowSwitches() {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.unswitchable--;
    }
  }

  public static void madeProgress() {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.resetSpinning();
      self.scheduler.noteProgress();
    }
  }

  /** Stands in for the wait of a pool's thread for work, until its keep-alive time is over. */
  public static @Nullable Object pollForWork(BlockingQueue<?> queue, long time, TimeUnit unit)
      throws InterruptedException {
    // Other queues may hold tasks that are due later.
    if (queue instanceof SynchronousQueue
        || queue instanceof LinkedBlockingQueue
        || queue instanceof ArrayBlockingQueue) {
      beginIdling();
    }
    try {
      return queue.poll(time, unit);
    } finally {
      endIdling();
    }
  }

  public static void beginIdling() {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.idle = true;
    }
  }

  public static void endIdling() {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.idle = false;
    }
  }

  /** Ends each constructor of a thread. */
  public static void constructed(Thread thread) {
    SimulatedThread self = Carrier.current();
    if (self != null && self.program.find(thread) == null && !Carrier.isInStaticInitialiser()) {
      self.program.adopt(thread);
    }
  }

  /** Returns whether the thread was started in the simulation. */
  public static boolean start(Thread thread) {
    SimulatedThread self = Carrier.current();
    if (self == null || (self.program.find(thread) == null && Carrier.isInStaticInitialiser())) {
      return false;
    }
    self.scheduler.throwIfStopped();
    SimulatedThread started = self.program.adopt(thread);
    if (started.started) {
      throw new IllegalThreadStateException();
    }
    self.program.start(started, () -> run(thread));
    return true;
  }

  @SuppressWarnings("DoNotCall") // A carrier stands in for the thread.
  private static Thread run(Thread thread) {
    thread.run();
    return thread;
  }

  /** A simulated thread stands in for a virtual one, too. */
  public static @Nullable Thread newVirtualThread(@Nullable String name, Runnable task) {
    if (!isSimulated()) {
      return null;
    }
    Thread thread = new Thread(task, name == null ? "" : name);
    thread.setDaemon(true);
    return thread;
  }

  /** Begins {@link Thread#interrupt}, which goes on to set the flag. */
  public static void beforeInterrupt(Thread thread) {
    SimulatedThread target = find(thread);
    if (target != null && target != Carrier.current()) {
      target.scheduler.wake(target);
    }
  }

  public static boolean isAlive(Thread thread) {
    SimulatedThread target = find(thread);
    return target == null ? thread.isAlive() : target.started && !target.ended;
  }

  public static Thread.State getState(Thread thread) {
    SimulatedThread target = find(thread);
    if (target == null || !target.started) {
      return thread.getState();
    } else if (target.ended) {
      return Thread.State.TERMINATED;
    } else if (target.ready || target == Carrier.current()) {
      return Thread.State.RUNNABLE;
    } else if (target.monitors.wanted != null) {
      return Thread.State.BLOCKED;
    }
    return target.wakeNanos == NEVER ? Thread.State.WAITING : Thread.State.TIMED_WAITING;
  }

  public static void join(Thread thread) throws InterruptedException {
    join(thread, 0, 0);
  }

  public static void join(Thread thread, long millis) throws InterruptedException {
    join(thread, millis, 0);
  }

  public static boolean join(Thread thread, Duration limit) throws InterruptedException {
    if (!limit.isNegative() && !limit.isZero()) {
      join(thread, limit.toMillis(), limit.toNanosPart() % 1_000_000);
    }
    return !isAlive(thread);
  }

  public static void join(Thread thread, long millis, int nanos) throws InterruptedException {
    SimulatedThread self = Carrier.current();
    SimulatedThread target = find(thread);
    if (self == null || target == null) {
      thread.join(millis, nanos);
      return;
    }
    long end = endOfWait(self, millis, nanos);
    while (target.started && !target.ended && self.isBefore(end)) {
      throwIfInterrupted();
      self.joined = target;
      self.blockUntil(end);
      self.joined = null;
    }
  }

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(Duration time) throws InterruptedException {
    if (!time.isNegative()) {
      sleep(time.toMillis(), time.toNanosPart() % 1_000_000);
    }
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    SimulatedThread self = Carrier.current();
    if (self == null) {
      Thread.sleep(millis, nanos);
      return;
    }
    throwIfInterrupted();
    if (millis == 0 && nanos == 0) {
      yieldTurn();
      return;
    }
    for (long end = endOfWait(self, millis, nanos); self.isBefore(end); ) {
      self.blockUntil(end);
      throwIfInterrupted();
    }
  }

  /** Lets time pass for the calling thread, even if it is interrupted. */
  public static void holdUp(long nanos) {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.resetSpinning();
      self.holdUp(nanos);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // It stands in for the caller's own Thread.yield.
  public static void yieldTurn() {
    SimulatedThread self = Carrier.current();
    if (self == null) {
      Thread.yield();
    } else {
      self.scheduler.yieldTurn(self);
      self.spin(YIELD_WORK);
    }
  }

  /** Comes before {@code Unsafe.park}, and returns the time that it should then park for. */
  public static long park(long time, boolean absolute) {
    SimulatedThread self = Carrier.current();
    if (self == null) {
      return time;
    }
    self.scheduler.throwIfStopped();
    if (waitsForAnOutsider(self)) {
      // Parking may end for no reason, so the lock tries again.
      return absolute ? NO_PARKING : 50_000;
    }
    long end = time == 0 && !absolute ? NEVER : self.after(time);
    if (absolute) {
      end = self.after(TimeUnit.MILLISECONDS.toNanos(time) - TimeHooks.wallNanos(self));
    }
    if (self.permit || self.thread.isInterrupted()) {
      self.spin(1);
    }
    while (!self.permit && !self.thread.isInterrupted() && self.isBefore(end)) {
      self.blockUntil(end);
    }
    self.permit = false;
    return NO_PARKING;
  }

  /**
   * Whether the thread is queued for a lock that the whole JVM shares, such as one in the JDK's
   * logging, behind a thread of another program. That one could not wake it.
   */
  private static boolean waitsForAnOutsider(SimulatedThread self) {
    if (!(LockSupport.getBlocker(self.thread) instanceof AbstractQueuedSynchronizer lock)
        || lock.getClass().getNestHost() != ReentrantLock.class) {
      return false;
    }
    Thread owner = JdkFields.owner(lock);
    Thread ahead = owner != null ? owner : lock.getFirstQueuedThread();
    return ahead == null || ahead == self.thread || self.program.find(ahead) == null;
  }

  /** Comes before {@code Unsafe.unpark}, and returns the thread that it should then unpark. */
  public static @Nullable Object unpark(@Nullable Object thread) {
    SimulatedThread target = thread instanceof Thread given ? find(given) : null;
    if (target == null) {
      return thread;
    }
    target.permit = true;
    if (target != Carrier.current()) {
      target.scheduler.wake(target);
    }
    return null;
  }

  /** When a wait with the arguments of {@link Object#wait} runs out. */
  static long endOfWait(SimulatedThread self, long millis, int nanos) {
    if (millis < 0 || nanos < 0 || nanos > 999_999) {
      throw new IllegalArgumentException("timeout value is negative or out of range");
    }
    long whole = TimeUnit.MILLISECONDS.toNanos(millis);
    return millis == 0 && nanos == 0 ? NEVER : self.after(Math.max(whole, whole + nanos));
  }

  static void throwIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private static @Nullable SimulatedThread find(Thread thread) {
    SimulatedThread self = Carrier.current();
    return self == null ? null : self.program.find(thread);
  }
}
