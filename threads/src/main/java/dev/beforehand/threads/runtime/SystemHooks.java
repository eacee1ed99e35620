package dev.beforehand.threads.runtime;

import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.net.InetAddress;
import java.util.Properties;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import org.jspecify.annotations.Nullable;

/** What a JVM shares among all its code, and the world outside it. */
public final class SystemHooks {
  private static final int PROCESSORS = 4;

  private SystemHooks() {}

  /** Ends the program, in a way that it cannot catch, because it did this. */
  public static void refuse(String what) {
    if (Carrier.carried() != null) {
      fail(new Throwable(), what);
    }
  }

  /** Ends the calling thread's program with this {@link Program.Failure}. */
  public static void fail(Throwable thrown, @Nullable String refused) {
    SimulatedThread self = Carrier.carried();
    if (self != null) {
      self.scheduler.throwIfStopped();
      self.program.fail(self.thread, thrown, refused);
      while (true) {
        self.blockUntil(SimulatedThread.NEVER);
      }
    }
  }

  /** Comes before the use of something that the seed does not decide. */
  public static void noteUncontrolled(String what) {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.program.uncontrolled.accept(what);
    }
  }

  public static void beforeNameLookup(String host) {
    if (Carrier.carried() != null && !host.equalsIgnoreCase("localhost")) {
      refuse("looked up the host " + host);
    }
  }

  public static @Nullable InetAddress localHost() {
    return Carrier.carried() == null ? null : InetAddress.getLoopbackAddress();
  }

  /** The name of an address, as when no name server knows it. */
  public static @Nullable String hostName(InetAddress address) {
    return Carrier.carried() == null ? null : address.getHostAddress();
  }

  public static int availableProcessors(Runtime runtime) {
    return ThreadHooks.isSimulated() ? PROCESSORS : runtime.availableProcessors();
  }

  public static Object commonPool(Object real) {
    return ownOr(real, "commonPool", () -> new ForkJoinPool(PROCESSORS));
  }

  /** The executor of {@code CompletableFuture}'s timeouts. */
  public static Object delayer(Object real) {
    return ownOr(
        real,
        "delayer",
        () -> {
          ScheduledThreadPoolExecutor delayer = new ScheduledThreadPoolExecutor(1);
          delayer.setRemoveOnCancelPolicy(true);
          return delayer;
        });
  }

  /** The program's system properties begin as a copy of the JVM's. */
  public static Object properties(Object real) {
    return ThreadHooks.isSimulated() ? ownOr(real, "properties", ((Properties) real)::clone) : real;
  }

  /** The program's own server of management beans, since in the JVM's their names would clash. */
  public static MBeanServer beanServer() {
    SimulatedThread self = Carrier.current();
    if (self == null) {
      return ManagementFactory.getPlatformMBeanServer();
    }
    Carrier.suspendSimulation();
    try {
      return (MBeanServer) self.program.jdkStatic("beanServer", MBeanServerFactory::newMBeanServer);
    } finally {
      Carrier.resumeSimulation();
    }
  }

  /** With the next two, numbers the default names of threads. */
  public static Object poolCounter(Object real) {
    return ownOr(real, "poolCounter", () -> new AtomicInteger(1));
  }

  public static Object timerCounter(Object real) {
    return ownOr(real, "timerCounter", AtomicInteger::new);
  }

  public static int threadNumber(int real) {
    SimulatedThread self = Carrier.current();
    return self == null
        ? real
        : ((AtomicInteger) self.program.jdkStatic("threadCounter", AtomicInteger::new))
            .getAndIncrement();
  }

  private static Object ownOr(Object real, String name, Supplier<Object> fresh) {
    SimulatedThread self = Carrier.current();
    return self == null ? real : self.program.jdkStatic(name, fresh);
  }

  /** Returns whether the handler was set for the calling program alone. */
  public static boolean setDefaultHandler(Thread.UncaughtExceptionHandler handler) {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.program.defaultHandler = handler;
    }
    return self != null;
  }

  /** Follows the opening of a real file, which is closed when the program stops. */
  public static void opened(AutoCloseable file) {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.program.resources.add(file);
    }
  }

  /** Follows the JDK's registration of a timer or executor, which would keep the program alive. */
  public static Cleaner.Cleanable registered(Cleaner.Cleanable cleanable) {
    opened(cleanable::clean);
    return cleanable;
  }
}
