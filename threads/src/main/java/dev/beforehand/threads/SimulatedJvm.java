package dev.beforehand.threads;

import dev.beforehand.threads.rewrite.Agent;
import dev.beforehand.threads.runtime.Program;
import dev.beforehand.threads.runtime.SystemHooks;
import dev.beforehand.threads.runtime.ThreadHooks;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/**
 * One start of one program, with its own threads, static fields, clocks and random numbers. Its
 * threads run one at a time, only within {@link #run}, and in an order that follows from the seed.
 * They take their code from {@link SimulatedClasses}. One real thread drives it.
 */
public final class SimulatedJvm implements AutoCloseable {
  /** As a time: never. */
  public static final long NEVER = Long.MAX_VALUE;

  /** The machine that the program runs on. It is called on the simulated threads. */
  public interface Host {
    /** What the system's clock shows at this virtual time, in nanoseconds since 1970. */
    long wallNanos(long nowNanos);

    /** For how many nanoseconds a thread is held up when it has just read that clock. */
    default long delayAfterClockRead() {
      return 0;
    }

    /** Takes a line that the program has logged or printed. */
    default void log(String line) {}

    /** Hears of something that could make runs differ, such as "opened a real file". */
    default void noteUncontrolled(String what) {}
  }

  /** Work for a simulated thread. It must let any {@link Error} through. */
  public interface Task {
    void run() throws Exception;
  }

  private final Program program;

  public SimulatedJvm(long seed, Host host) {
    prepare();
    LogCapture.install();
    program =
        new Program(
            seed, host::wallNanos, host::delayAfterClockRead, host::log, host::noteUncontrolled);
  }

  /**
   * Installs the agent, which takes a second or so the first time.
   *
   * @throws IllegalStateException if this JVM does not allow that
   */
  public static void prepare() {
    Agent.install();
  }

  /** Starts a thread. */
  public void spawn(String name, Task task) {
    program.spawn(name, callable(task));
  }

  /** Starts a thread that does the tasks that it is given, one after the other. */
  public Consumer<Task> worker(String name) {
    return worker(name, false);
  }

  private Consumer<Task> worker(String name, boolean runsLast) {
    Consumer<Callable<?>> worker = program.worker(name, runsLast);
    return task -> worker.accept(callable(task));
  }

  /** Like {@link #worker}, but it runs only when all other threads are blocked. */
  public Consumer<Task> observer(String name) {
    return worker(name, true);
  }

  private static Callable<?> callable(Task task) {
    return () -> {
      task.run();
      return task;
    };
  }

  /**
   * Moves virtual time on to this, unless it is later already, and runs the threads until all are
   * blocked. If it throws, the program has been closed.
   *
   * @throws UncaughtException if a thread threw
   * @throws NotSimulatedException if one did something that is not simulated
   */
  public void run(long nowNanos) {
    program.scheduler.beginStep(nowNanos);
    awaitEndOfStep();
    Program.Failure failure = program.failure();
    if (failure != null) {
      close();
      if (failure.refused() != null) {
        throw new NotSimulatedException(failure.refused(), failure.thrown().getStackTrace());
      }
      throw new UncaughtException(failure.thread(), failure.thrown());
    }
  }

  private void awaitEndOfStep() {
    BlockDetector detector = new BlockDetector();
    boolean interrupted = false;
    long lastLook = System.nanoTime();
    try {
      while (program.scheduler.isInStep()) {
        LockSupport.parkNanos(BlockDetector.NANOS_BETWEEN_LOOKS);
        interrupted |= Thread.interrupted();
        if (System.nanoTime() - lastLook >= BlockDetector.NANOS_BETWEEN_LOOKS) {
          lastLook = System.nanoTime();
          Optional<NotSimulatedException> refusal =
              detector.look(program.scheduler.runningCarrier(), program.scheduler.turnsGiven());
          if (refusal.isPresent()) {
            close();
            throw refusal.get();
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public long nowNanos() {
    return program.scheduler.nowNanos();
  }

  /** When {@link #run} is next needed, or {@link #NEVER}. */
  public long nextWakeNanos() {
    return program.scheduler.nextWakeNanos();
  }

  /** Tells when each thread next needs a run, if that has changed since the last call. */
  public void reportWakeTimes(ObjLongConsumer<Thread> listener) {
    program.scheduler.reportWakeTimes(listener);
  }

  /** A crash: all threads stop where they are, and run no {@code catch} or {@code finally}. */
  @Override
  public void close() {
    program.stop();
  }

  /**
   * Says that the calling thread has finished an operation. One that loops or reads the clock for
   * long without that is taken to be waiting, and time passes.
   */
  public static void madeProgress() {
    ThreadHooks.madeProgress();
  }

  /** Ends the calling thread's program, as if nothing had caught this exception. */
  public static void failWith(Throwable thrown) {
    SystemHooks.fail(thrown, null);
  }

  /** Lets virtual time pass for the calling thread, from code that is not rewritten. */
  public static void sleep(long nanos) {
    ThreadHooks.holdUp(nanos);
  }

  /** Lets the seed pick which thread goes on. */
  public static void yieldToOthers() {
    ThreadHooks.yieldTurn();
  }
}
