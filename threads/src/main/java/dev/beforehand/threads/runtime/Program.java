package dev.beforehand.threads.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One start of a program: all that a JVM of its own would hold for it. */
public final class Program {

  /**
   * What ended the program.
   *
   * @param thrown what the thread threw, or else only where it was
   * @param refused what it did that is not simulated, if that is the reason
   */
  public record Failure(String thread, Throwable thrown, @Nullable String refused) {}

  public final ThreadScheduler scheduler;
  final SplittableRandom random;
  final LongUnaryOperator wallClock;
  final LongSupplier delayAfterClockRead;
  final Consumer<String> log;
  final Consumer<String> uncontrolled;
  final long nanoTimeOrigin;
  final int salt;

  /** Stands for this program where that must not keep it alive. */
  final Object identity = new Object();

  final StaticFields statics = new StaticFields();
  final IdentityHashMap<Object, Integer> identityHashes = new IdentityHashMap<>();
  final List<AutoCloseable> resources = new ArrayList<>();
  int hashes;
  Thread.@Nullable UncaughtExceptionHandler defaultHandler;
  @Nullable ClassLoader loader;

  private final long firstThreadId;
  private final List<SimulatedThread> threads = new ArrayList<>();
  private final List<SimulatedThread> own = new ArrayList<>();
  private final Map<String, Object> jdkStatics = new HashMap<>();
  private @Nullable Failure failure;

  public Program(
      long seed,
      LongUnaryOperator wallClock,
      LongSupplier delayAfterClockRead,
      Consumer<String> log,
      Consumer<String> uncontrolled) {
    this.random = new SplittableRandom(seed);
    this.scheduler = new ThreadScheduler(random.split());
    this.wallClock = wallClock;
    this.delayAfterClockRead = delayAfterClockRead;
    this.log = log;
    this.uncontrolled = uncontrolled;
    this.nanoTimeOrigin = random.nextLong(1L << 40, 1L << 50);
    this.salt = random.nextInt();
    this.hashes = random.nextInt();
    this.firstThreadId = random.nextInt(4) == 0 ? 1 : random.nextInt(2, 1000);
  }

  /** Where the log of the calling thread's program goes, if it has one. */
  public static @Nullable Consumer<String> currentLog() {
    SimulatedThread thread = Carrier.carried();
    return thread == null ? null : thread.program.log;
  }

  /**
   * The loader of the calling thread's program, which is the first that it has used. Libraries look
   * for their services there.
   */
  public static ClassLoader loaderOr(ClassLoader first) {
    SimulatedThread thread = Carrier.current();
    if (thread == null) {
      return first;
    }
    Program program = thread.program;
    if (program.loader == null) {
      program.loader = first;
      for (SimulatedThread any : program.threads) {
        any.thread.setContextClassLoader(first);
        Carrier carrier = any.carrier;
        if (carrier != null) {
          carrier.setContextClassLoader(first);
        }
      }
    }
    return program.loader;
  }

  /** Starts a thread for one task. */
  public void spawn(String name, Callable<?> task) {
    start(ownThread(name), task);
  }

  /** Starts a thread that does the tasks that it is given, in order. */
  public Consumer<Callable<?>> worker(String name, boolean runsLast) {
    SimulatedThread worker = ownThread(name);
    worker.isWorker = true;
    worker.runsLast = runsLast;
    return task -> start(worker, task);
  }

  private SimulatedThread ownThread(String name) {
    Thread thread = new Thread(null, null, name, 0, false);
    thread.setContextClassLoader(loader);
    thread.setDaemon(false);
    SimulatedThread simulated = adopt(thread);
    own.add(simulated);
    return simulated;
  }

  boolean isOwn(SimulatedThread thread) {
    return own.contains(thread);
  }

  void start(SimulatedThread thread, Callable<?> task) {
    thread.tasks.add(task);
    if (!thread.started) {
      thread.started = true;
      scheduler.live.add(thread);
    }
    if (thread.carrier == null) {
      scheduler.wake(thread);
    }
  }

  /** Makes the thread one of this program's, if it is not yet, with an id that the seed picks. */
  SimulatedThread adopt(Thread thread) {
    SimulatedThread simulated = find(thread);
    if (simulated == null) {
      simulated = new SimulatedThread(this, thread, threads.size());
      JdkFields.reseed(thread, firstThreadId + threads.size(), random);
      threads.add(simulated);
    }
    return simulated;
  }

  @Nullable SimulatedThread find(Thread thread) {
    long number = JdkFields.id(thread) - firstThreadId;
    SimulatedThread found =
        number >= 0 && number < threads.size() ? threads.get((int) number) : null;
    return found != null && found.thread == thread ? found : null;
  }

  /** This program's stand-in for a static field of the JDK. */
  Object jdkStatic(String name, Supplier<Object> fresh) {
    Object value = jdkStatics.get(name);
    if (value == null) {
      value = fresh.get();
      jdkStatics.put(name, value);
    }
    return value;
  }

  void fail(Thread thread, Throwable thrown, @Nullable String refused) {
    if (failure == null) {
      failure = new Failure(thread.getName(), thrown, refused);
      scheduler.fail();
    }
  }

  public @Nullable Failure failure() {
    return failure;
  }

  /** Stops all threads dead, and closes what the program has left open. */
  public void stop() {
    if (scheduler.isStopped()) {
      return;
    }
    scheduler.stop();
    for (AutoCloseable resource : resources) {
      try {
        resource.close();
      } catch (Exception ignored) {
        // Nobody is left to tell.
      }
    }
    resources.clear();
  }
}
