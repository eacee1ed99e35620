package dev.beforehand.checker.leases;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.leases.LeaseSegment.LeaseStatus;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Finds the grants that are the service's fault although they arrived after their promise had
 * ended. If the lock was promised to others all the way from the request to the grant, there was no
 * instant at which it could rightly have been given.
 */
final class GrantsWithoutRoom {
  private GrantsWithoutRoom() {}

  /** A segment of no length for each such grant, given the lock's segments by their start. */
  static List<LeaseSegment> find(History history, LockLog lock, List<LeaseSegment> segments) {
    List<LeaseSegment> lapsedAtGrant =
        segments.stream()
            .filter(part -> !part.isPromised() && part.from() == history.time(part.hold().grant()))
            .sorted(Comparator.comparingLong(part -> requested(history, part.hold())))
            .toList();
    List<LeaseSegment> promised = segments.stream().filter(LeaseSegment::isPromised).toList();
    List<LeaseSegment> atRequest = new ArrayList<>();
    List<LeaseSegment> found = new ArrayList<>();
    int next = 0;
    for (LeaseSegment lapsed : lapsedAtGrant) {
      long requested = requested(history, lapsed.hold());
      for (; next < promised.size() && promised.get(next).from() < requested; next++) {
        atRequest.add(promised.get(next));
      }
      atRequest.removeIf(part -> part.to() <= requested);
      long granted = lapsed.from();
      RunningSegments throughout = new RunningSegments(history, lock);
      atRequest.stream().filter(part -> part.to() > granted).forEach(throughout::add);
      LeaseSegment grant =
          new LeaseSegment(
              lapsed.hold(), granted, granted, LeaseStatus.GRANTED_WITHOUT_ROOM, granted, null);
      if (!throughout.add(grant).isEmpty()) {
        found.add(grant);
      }
    }
    return found;
  }

  private static long requested(History history, Hold hold) {
    return history.time(hold.request().invoke());
  }
}
