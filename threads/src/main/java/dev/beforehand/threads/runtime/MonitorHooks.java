package dev.beforehand.threads.runtime;

import static dev.beforehand.threads.runtime.SimulatedThread.NEVER;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Monitors: {@code synchronized}, {@code wait} and {@code notify}. */
public final class MonitorHooks {
  private MonitorHooks() {}

  /** Stands in for the entry of a monitor, at which another thread may get ahead. */
  public static void enter(Object monitor) {
    ThreadHooks.maySwitch();
    enterAtOnce(monitor);
  }

  /** In the JDK this comes before the real entry, which then never has to wait. */
  public static void enterAtOnce(Object monitor) {
    SimulatedThread self = Carrier.current();
    if (self != null && !self.scheduler.isStopped()) {
      awaitFree(self, requireNonNull(monitor));
      self.monitors.push(monitor);
    }
  }

  /**
   * Begins a synchronized method of the JDK, which has really entered its monitor. No other thread
   * could, so this one is not switched out by chance until {@link #leaving}.
   */
  public static void entered(Object monitor) {
    enterAtOnce(monitor);
    ThreadHooks.forbidSwitches();
  }

  public static void leaving() {
    ThreadHooks.allowSwitches();
    exit();
  }

  /** Leaves the monitor that was entered last. */
  public static void exit() {
    SimulatedThread self = Carrier.current();
    if (self != null && !self.scheduler.isStopped()) {
      wakeContenders(self, self.monitors.pop());
    }
  }

  /**
   * For code of the JDK that waits within its monitors, and that real threads use too. Returns the
   * object to lock really, which for a simulated thread is one that no other wants.
   */
  public static Object enterInstead(Object monitor) {
    SimulatedThread self = Carrier.current();
    enterAtOnce(monitor);
    return self == null ? monitor : self;
  }

  public static Object exitInstead(Object monitor) {
    SimulatedThread self = Carrier.current();
    exit();
    return self == null ? monitor : self;
  }

  /** Outside a simulation rewritten code locks nothing, and its assertions of that must pass. */
  public static boolean holdsLock(Object monitor) {
    SimulatedThread self = Carrier.current();
    return self == null || self.monitors.holds(monitor);
  }

  public static void waitOn(Object monitor) throws InterruptedException {
    waitOn(monitor, 0, 0);
  }

  public static void waitOn(Object monitor, long millis) throws InterruptedException {
    waitOn(monitor, millis, 0);
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  public static void waitOn(Object monitor, long millis, int nanos) throws InterruptedException {
    SimulatedThread self = Carrier.current();
    if (self == null) {
      monitor.wait(millis, nanos);
      return;
    }
    long end = ThreadHooks.endOfWait(self, millis, nanos);
    requireHeld(self, monitor);
    ThreadHooks.throwIfInterrupted();
    List<SimulatedThread> waiters = self.scheduler.waiters;
    waiters.add(self);
    self.monitors.released = monitor;
    wakeContenders(self, monitor);
    while (waiters.contains(self) && !self.thread.isInterrupted() && self.isBefore(end)) {
      self.blockOn(monitor, end);
    }
    boolean notified = !waiters.remove(self);
    awaitFree(self, monitor);
    self.monitors.released = null;
    if (!notified) {
      ThreadHooks.throwIfInterrupted();
    }
  }

  public static void notifyOne(Object monitor) {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      requireHeld(self, monitor);
      List<SimulatedThread> waiting = waitersOn(self, monitor);
      if (!waiting.isEmpty()) {
        notifyThread(waiting.get(self.scheduler.order.nextInt(waiting.size())));
      }
    } else if (Thread.holdsLock(monitor)) {
      monitor.notify();
    }
  }

  public static void notifyEvery(Object monitor) {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      requireHeld(self, monitor);
      waitersOn(self, monitor).forEach(MonitorHooks::notifyThread);
    } else if (Thread.holdsLock(monitor)) {
      monitor.notifyAll();
    }
  }

  /** A thread notifies those that wait on it when it ends. */
  static void notifyOfEnd(SimulatedThread ended) {
    waitersOn(ended, ended.thread).forEach(MonitorHooks::notifyThread);
  }

  private static List<SimulatedThread> waitersOn(SimulatedThread self, Object monitor) {
    List<SimulatedThread> waiting = new ArrayList<>();
    for (SimulatedThread waiter : self.scheduler.waiters) {
      if (waiter.monitors.released == monitor) {
        waiting.add(waiter);
      }
    }
    return waiting;
  }

  private static void notifyThread(SimulatedThread waiter) {
    waiter.scheduler.waiters.remove(waiter);
    waiter.scheduler.wake(waiter);
  }

  private static void requireHeld(SimulatedThread self, Object monitor) {
    self.scheduler.throwIfStopped();
    if (!self.monitors.holds(requireNonNull(monitor))) {
      throw new IllegalMonitorStateException("current thread is not owner");
    }
  }

  private static void awaitFree(SimulatedThread self, Object monitor) {
    while (isHeldByAnother(self, monitor)) {
      self.monitors.wanted = monitor;
      self.scheduler.contenders.add(self);
      self.blockOn(monitor, NEVER);
      self.scheduler.contenders.remove(self);
      self.monitors.wanted = null;
    }
  }

  private static boolean isHeldByAnother(SimulatedThread self, Object monitor) {
    List<SimulatedThread> holders = self.scheduler.monitorHolders;
    for (int i = 0; i < holders.size(); i++) {
      if (holders.get(i).monitors.holds(monitor)) {
        return true;
      }
    }
    return false;
  }

  private static void wakeContenders(SimulatedThread self, @Nullable Object monitor) {
    List<SimulatedThread> contenders = self.scheduler.contenders;
    for (int i = 0; i < contenders.size(); i++) {
      if (contenders.get(i).monitors.wanted == monitor) {
        self.scheduler.wake(contenders.get(i));
      }
    }
  }
}
