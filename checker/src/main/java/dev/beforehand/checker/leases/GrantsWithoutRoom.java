package dev.beforehand.checker.leases;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.leases.LeaseSegment.LeaseStatus;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the grants that are the service's fault although they arrived after their promise had
 * ended. If the lock was promised to others all the way from the request to the grant, there was no
 * instant at which it could rightly have been given.
 */
final class GrantsWithoutRoom {
  /**
   * Of the promises that have begun, those that end last, which are all that can exclude a grant.
   */
  private static final class LongestPromises {
    private static final Comparator<LeaseSegment> BY_END =
        Comparator.comparingLong(LeaseSegment::to);

    private final History history;
    private final LockLog lock;
    // Each list has the longest of two processes, since a process does not exclude itself.
    private final List<LeaseSegment> exclusive = new ArrayList<>();
    private final List<LeaseSegment> others = new ArrayList<>();
    // As many as the lock has permits.
    private final Queue<LeaseSegment> withPermits = new PriorityQueue<>(BY_END);

    LongestPromises(History history, LockLog lock) {
      this.history = history;
      this.lock = lock;
    }

    void add(LeaseSegment promise) {
      List<LeaseSegment> longest = lock.isExclusive(promise.hold()) ? exclusive : others;
      longest.add(promise);
      longest.sort(BY_END.reversed());
      Set<Integer> processes = new HashSet<>();
      longest.removeIf(
          part -> !processes.add(history.process(part.hold().grant())) || processes.size() > 2);
      if (!lock.isExclusive(promise.hold()) && lock.takesPermit(promise.hold())) {
        withPermits.add(promise);
        if (withPermits.size() > lock.permits()) {
          withPermits.remove();
        }
      }
    }

    boolean leaveNoRoomFor(LeaseSegment grant) {
      Predicate<LeaseSegment> excludes =
          part -> part.to() > grant.from() && !RunningSegments.isChangeOfMode(history, part, grant);
      return exclusive.stream().anyMatch(excludes)
          || (lock.isExclusive(grant.hold())
              ? others.stream().anyMatch(excludes)
              : lock.takesPermit(grant.hold())
                  && withPermits.size() == lock.permits()
                  && withPermits.element().to() > grant.from());
    }
  }

  private GrantsWithoutRoom() {}

  /** A segment of no length for each such grant, given the lock's segments by their start. */
  static List<LeaseSegment> find(History history, LockLog lock, List<LeaseSegment> segments) {
    List<LeaseSegment> lapsedAtGrant =
        segments.stream()
            .filter(part -> !part.isPromised() && part.from() == history.time(part.hold().grant()))
            .sorted(Comparator.comparingLong(part -> requested(history, part.hold())))
            .toList();
    List<LeaseSegment> promised = segments.stream().filter(LeaseSegment::isPromised).toList();
    LongestPromises atRequest = new LongestPromises(history, lock);
    List<LeaseSegment> found = new ArrayList<>();
    int next = 0;
    for (LeaseSegment lapsed : lapsedAtGrant) {
      long requested = requested(history, lapsed.hold());
      for (; next < promised.size() && promised.get(next).from() < requested; next++) {
        atRequest.add(promised.get(next));
      }
      long granted = lapsed.from();
      LeaseSegment grant =
          new LeaseSegment(
              lapsed.hold(), granted, granted, LeaseStatus.GRANTED_WITHOUT_ROOM, granted, null);
      if (atRequest.leaveNoRoomFor(grant)) {
        found.add(grant);
      }
    }
    return found;
  }

  private static long requested(History history, Hold hold) {
    return history.time(hold.request().invoke());
  }
}
