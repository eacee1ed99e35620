package dev.beforehand.checker.leases;

import dev.beforehand.checker.LockLog;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The segments of one lock that are under way, in a sweep over all of them by their start. */
final class RunningSegments {
  private final History history;
  private final LockLog lock;
  // Of the exclusive segments that are promised, and of the others, the one that ends last.
  private final Map<Boolean, LeaseSegment> longest = new TreeMap<>();
  // The shared segments, or those of a semaphore.
  private final List<LeaseSegment> together = new ArrayList<>();

  RunningSegments(History history, LockLog lock) {
    this.history = history;
    this.lock = lock;
  }

  /**
   * Adds a segment, and gives the groups of running ones that leave no room for it. The first of a
   * group is promised only if all are.
   */
  List<List<LeaseSegment>> add(LeaseSegment next) {
    together.removeIf(old -> old.to() <= next.from());
    boolean exclusive = lock.isExclusive(next.hold());
    List<List<LeaseSegment>> groups = new ArrayList<>();
    Stream.concat(longest.values().stream(), exclusive ? together.stream() : Stream.of())
        .filter(old -> next.from() < old.to() && !isChangeOfMode(old, next))
        .forEach(old -> groups.add(List.of(old)));
    if (exclusive) {
      longest.merge(next.isPromised(), next, (a, b) -> b.to() > a.to() ? b : a);
      return groups;
    }
    if (lock.takesPermit(next.hold()) && together.size() >= lock.permits()) {
      together.sort(Comparator.comparing(LeaseSegment::isPromised));
      groups.add(List.copyOf(together.subList(0, lock.permits())));
      groups.add(List.copyOf(together.subList(together.size() - lock.permits(), together.size())));
    }
    together.add(next);
    return groups;
  }

  private boolean isChangeOfMode(LeaseSegment one, LeaseSegment other) {
    return one.hold().shared() != other.hold().shared()
        && history.process(one.hold().grant()) == history.process(other.hold().grant());
  }
}
