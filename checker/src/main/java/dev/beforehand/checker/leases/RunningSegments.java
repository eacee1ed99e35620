package dev.beforehand.checker.leases;

import dev.beforehand.checker.LockLog;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The segments of one lock that are under way, in a sweep over all of them by their start. */
final class RunningSegments {
  /**
   * A group of running segments that leave no room for another.
   *
   * @param first is promised only if all are
   * @param all may be as many as the lock has permits. It must be asked for before the sweep goes
   *     on
   */
  record Rivals(LeaseSegment first, Supplier<List<LeaseSegment>> all) {}

  private final History history;
  private final LockLog lock;
  // Of the exclusive segments that are promised, and of the others, the one that ends last.
  private final Map<Boolean, LeaseSegment> longest = new TreeMap<>();
  // The shared segments, or those of a semaphore: by their ends, and by kind in order of their
  // starts.
  private final Queue<LeaseSegment> together =
      new PriorityQueue<>(Comparator.comparingLong(LeaseSegment::to));
  private final Set<LeaseSegment> promised = new LinkedHashSet<>();
  private final Set<LeaseSegment> lapsed = new LinkedHashSet<>();

  RunningSegments(History history, LockLog lock) {
    this.history = history;
    this.lock = lock;
  }

  /** Adds a segment, and gives the groups of running ones that leave no room for it. */
  List<Rivals> add(LeaseSegment next) {
    while (!together.isEmpty() && together.element().to() <= next.from()) {
      LeaseSegment ended = together.remove();
      (ended.isPromised() ? promised : lapsed).remove(ended);
    }
    boolean exclusive = lock.isExclusive(next.hold());
    List<Rivals> groups = new ArrayList<>();
    Stream.concat(longest.values().stream(), exclusive ? lapsedFirst() : Stream.of())
        .filter(old -> next.from() < old.to() && !isChangeOfMode(history, old, next))
        .forEach(old -> groups.add(new Rivals(old, () -> List.of(old))));
    if (exclusive) {
      longest.merge(next.isPromised(), next, (a, b) -> b.to() > a.to() ? b : a);
      return groups;
    }
    if (lock.takesPermit(next.hold()) && !lapsed.isEmpty() && together.size() >= lock.permits()) {
      groups.add(new Rivals(lapsed.iterator().next(), () -> permitsOf(lapsedFirst(), next)));
    }
    if (lock.takesPermit(next.hold()) && promised.size() >= lock.permits()) {
      groups.add(new Rivals(promised.iterator().next(), () -> permitsOf(promised.stream(), next)));
    }
    together.add(next);
    (next.isPromised() ? promised : lapsed).add(next);
    return groups;
  }

  private Stream<LeaseSegment> lapsedFirst() {
    return Stream.concat(lapsed.stream(), promised.stream());
  }

  private List<LeaseSegment> permitsOf(Stream<LeaseSegment> running, LeaseSegment next) {
    return running.filter(old -> !old.equals(next)).limit(lock.permits()).toList();
  }

  /** Whether the two are of one process that upgrades or downgrades its hold. */
  static boolean isChangeOfMode(History history, LeaseSegment one, LeaseSegment other) {
    return one.hold().shared() != other.hold().shared()
        && history.process(one.hold().grant()) == history.process(other.hold().grant());
  }
}
