package dev.beforehand.threads.runtime;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A real thread that lends its stack to one simulated thread at a time. Carriers are pooled. */
public final class Carrier extends Thread {
  private static final long IDLE_NANOS = 1_000_000_000;
  private static final Deque<Carrier> IDLE = new ArrayDeque<>();

  @Nullable SimulatedThread thread;

  /** Above 0, the hooks treat this carrier as any real thread. */
  int suspensions = 1;

  /** The monitor, if any, that it really holds and must wait on for a signal. */
  @Nullable Object realMonitor;

  private volatile boolean signalled;

  private Carrier() {
    super(null, null, "beforehand-carrier", 0, false);
    setDaemon(true);
  }

  /** The simulated thread that is calling, unless the simulation is suspended. */
  static @Nullable SimulatedThread current() {
    return Thread.currentThread() instanceof Carrier carrier && carrier.suspensions == 0
        ? carrier.thread
        : null;
  }

  /** The simulated thread that is calling, even if the simulation is suspended. */
  static @Nullable SimulatedThread carried() {
    return Thread.currentThread() instanceof Carrier carrier ? carrier.thread : null;
  }

  /**
   * Suspends the simulation on this thread until {@link #resumeSimulation}. What happens only once
   * in a JVM, such as the loading of a class, must leave no mark on the run that it falls in.
   */
  public static void suspendSimulation() {
    if (Thread.currentThread() instanceof Carrier carrier) {
      carrier.suspensions++;
    }
  }

  public static void resumeSimulation() {
    if (Thread.currentThread() instanceof Carrier carrier) {
      carrier.suspensions--;
    }
  }

  /** Whether the caller is within a static initialiser of the JDK, which also runs only once. */
  static boolean isInStaticInitialiser() {
    suspendSimulation();
    try {
      return StackWalker.getInstance()
          .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    } finally {
      resumeSimulation();
    }
  }

  static Carrier acquire() {
    Carrier carrier;
    synchronized (IDLE) {
      carrier = IDLE.poll();
    }
    if (carrier == null) {
      carrier = new Carrier();
      carrier.start();
    }
    return carrier;
  }

  void release() {
    thread = null;
    setContextClassLoader(null);
    synchronized (IDLE) {
      IDLE.push(this);
    }
  }

  void signal() {
    Object monitor = realMonitor;
    if (monitor == null) {
      signalled = true;
      LockSupport.unpark(this);
    } else {
      synchronized (monitor) {
        signalled = true;
        monitor.notifyAll();
      }
    }
  }

  void awaitSignal() {
    while (!signalled) {
      if (realMonitor == null) {
        LockSupport.park();
        Thread.interrupted();
      } else {
        try {
          realMonitor.wait();
        } catch (InterruptedException ignored) {
          // Only a signal ends this wait.
        }
      }
    }
    signalled = false;
  }

  @Override
  public void run() {
    while (awaitWork()) {
      SimulatedThread first = thread;
      if (first != null) {
        first.scheduler.carry(this, first);
      }
    }
  }

  /** Returns false if none has come for a while, and this carrier has left the pool. */
  private boolean awaitWork() {
    long since = System.nanoTime();
    while (!signalled) {
      LockSupport.parkNanos(IDLE_NANOS);
      Thread.interrupted();
      if (!signalled && System.nanoTime() - since >= IDLE_NANOS) {
        synchronized (IDLE) {
          if (IDLE.removeLastOccurrence(this)) {
            return false;
          }
        }
      }
    }
    signalled = false;
    return true;
  }
}
