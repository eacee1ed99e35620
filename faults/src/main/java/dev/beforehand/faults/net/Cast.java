package dev.beforehand.faults.net;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The processes that are up, and what their journals say is still to happen. */
final class Cast {
  private final Map<Integer, Life> up = new TreeMap<>();
  private long lateNanos;

  Collection<Life> all() {
    return up.values();
  }

  @Nullable Life of(int process) {
    return up.get(process);
  }

  void add(Life life) {
    up.put(life.process, life);
  }

  boolean remove(Life life) {
    return up.remove(life.process, life);
  }

  void see(Life life, Entry entry) {
    life.tally = entry.tally();
    life.lastTime = entry.time();
    lateNanos = Math.max(lateNanos, entry.tally().lateNanos());
  }

  /** The most that the machine has held anything up. */
  long lateNanos() {
    return lateNanos;
  }

  /** Below 0 while the receiver's journal is ahead of the sender's. */
  static long inFlight(Life from, Life to) {
    return from.tally.sent().get(to.process) - to.tally.arrived().get(from.process);
  }

  /** Whether any link, given by its sender and receiver, passes the test. */
  boolean anyLink(BiPredicate<Life, Life> test) {
    for (Life from : all()) {
      for (Life to : all()) {
        if (test.test(from, to)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the process has a step coming. */
  boolean isBusy(Life life) {
    return life.owesAnswer()
        || life.tally.timers() > 0
        || life.tally.held() > 0
        || all().stream().anyMatch(from -> inFlight(from, life) != 0);
  }

  /**
   * Whether no process can take another step. The journals are read at different speeds, yet this
   * is exact: links are FIFO, so equal counts on each mean that every message sent has arrived, and
   * the first step beyond the journals would have had no cause.
   */
  boolean isStill() {
    return all().stream().noneMatch(this::isBusy);
  }
}
