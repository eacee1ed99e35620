package dev.beforehand.faults.net;

import dev.beforehand.faults.net.wire.JournalEntry;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The processes that are up, and what their journals say is still to happen. */
final class LiveNodes {
  private final Map<Integer, NodeIncarnation> up = new TreeMap<>();
  private long lateNanos;

  Collection<NodeIncarnation> all() {
    return up.values();
  }

  @Nullable NodeIncarnation of(int process) {
    return up.get(process);
  }

  void add(NodeIncarnation incarnation) {
    up.put(incarnation.process, incarnation);
  }

  boolean remove(NodeIncarnation incarnation) {
    return up.remove(incarnation.process, incarnation);
  }

  void observe(NodeIncarnation incarnation, JournalEntry entry) {
    incarnation.counters = entry.counters();
    incarnation.lastTime = entry.time();
    lateNanos = Math.max(lateNanos, entry.counters().lateNanos());
  }

  /** The most that the machine has held anything up. */
  long lateNanos() {
    return lateNanos;
  }

  /** Below 0 while the receiver's journal is ahead of the sender's. */
  static long inFlight(NodeIncarnation from, NodeIncarnation to) {
    return from.counters.sent().get(to.process) - to.counters.arrived().get(from.process);
  }

  /** Whether any link, given by its sender and receiver, passes the test. */
  boolean anyLink(BiPredicate<NodeIncarnation, NodeIncarnation> test) {
    for (NodeIncarnation from : all()) {
      for (NodeIncarnation to : all()) {
        if (test.test(from, to)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the process has a step coming. */
  boolean isBusy(NodeIncarnation incarnation) {
    return incarnation.hasPendingCommand()
        || incarnation.counters.timers() > 0
        || incarnation.counters.held() > 0
        || all().stream().anyMatch(from -> inFlight(from, incarnation) != 0);
  }

  /**
   * Whether no process can take another step. The journals are read at different speeds, yet this
   * is exact: links are FIFO, so equal counts on each mean that every message sent has arrived, and
   * the first step beyond the journals would have had no cause.
   */
  boolean isQuiescent() {
    return all().stream().noneMatch(this::isBusy);
  }
}
