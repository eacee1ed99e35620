package dev.beforehand.faults.clocks;

import dev.beforehand.impl.nodes.Store;
import dev.beforehand.threads.SimulatedJvm;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One process of a clock's run: its physical clock, what it stores, and while it is up, a simulated
 * JVM with two threads that call its clock. Times are true ones, in nanoseconds since 1970.
 */
final class ClockProcess implements SimulatedJvm.Host, AutoCloseable {
  final int number;
  final Store store = new Store();

  /** The sends that have a stamp. */
  final List<ClockCall> sends = new ArrayList<>();

  ClockSubject.@Nullable Started started;
  @Nullable Object lastStamp;

  /** How long the next thread that reads the time is held up. It is 0 again once one has been. */
  long holdUpNanos;

  /** How far the physical clock was off when it was last read, and at the last call. */
  long offsetRead;

  long offsetRecorded;

  private final SplittableRandom random;
  private final List<Consumer<SimulatedJvm.Task>> threads = new ArrayList<>();
  private @Nullable SimulatedJvm jvm;
  // When the JVM started, from which it counts its own time.
  private long origin;
  private long offset;
  private long stillUntil;
  private long highest;
  private int unfinished;

  ClockProcess(int number, long seed) {
    this.number = number;
    this.random = new SplittableRandom(seed + number);
  }

  /** What the physical clock shows. */
  long physical(long time) {
    return Math.max(time, stillUntil) + offset;
  }

  void setClock(long by) {
    offset += by;
  }

  void standStill(long time, long length) {
    stillUntil = Math.max(time, stillUntil) + length;
    offset -= length;
  }

  /** Notes a time that the process has come to know, which its clock may wait to pass. */
  void saw(long physical) {
    highest = Math.max(highest, physical);
  }

  long highestSeen() {
    return highest;
  }

  @Override
  public long wallNanos(long nowNanos) {
    return read(origin + nowNanos);
  }

  /** What the physical clock shows to the code under test. */
  long read(long time) {
    offsetRead = physical(time) - time;
    saw(physical(time));
    return physical(time);
  }

  @Override
  public long delayAfterClockRead() {
    long delay = holdUpNanos;
    holdUpNanos = 0;
    return delay;
  }

  /** Gives a task to the first thread or the second, and starts the JVM if it is down. */
  void submit(int thread, long time, SimulatedJvm.Task task) {
    if (jvm == null) {
      origin = time;
      jvm = new SimulatedJvm(random.nextLong(), this);
    }
    if (thread == threads.size()) {
      threads.add(jvm.worker("caller-" + thread));
    }
    unfinished++;
    threads
        .get(thread)
        .accept(
            () -> {
              task.run();
              unfinished--;
            });
  }

  boolean isBusy() {
    return unfinished > 0;
  }

  /** Runs the threads that are ready at this time until all are blocked. */
  void run(long time) {
    if (jvm != null) {
      jvm.run(time - origin);
    }
  }

  /** When a thread next wakes by itself, or the end of time. */
  long nextWake() {
    long wake = jvm == null ? Long.MAX_VALUE : jvm.nextWakeNanos();
    return wake >= Long.MAX_VALUE - origin ? Long.MAX_VALUE : wake + origin;
  }

  /** Crashes the process. */
  @Override
  public void close() {
    if (jvm != null) {
      jvm.close();
    }
    jvm = null;
    started = null;
    threads.clear();
    unfinished = 0;
  }
}
