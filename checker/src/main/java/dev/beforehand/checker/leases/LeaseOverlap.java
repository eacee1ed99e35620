package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.locks.MutualExclusion;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Two stretches of different holds that overlap in time. The first began no later. */
record LeaseOverlap(LockLog lock, LeaseSegment first, LeaseSegment second) {

  /**
   * Judges a history by its clashes, in O(n log n).
   *
   * @param culprit the hold that a clash counts against, if any; each counts once
   */
  static Finding judge(
      Analysis analysis,
      Function<LeaseOverlap, Optional<Hold>> culprit,
      Function<LeaseOverlap, Violation> violation) {
    if (!analysis.hasGrant()) {
      return Finding.unknown(MutualExclusion.NO_GRANT);
    }
    if (!LeaseTimeline.canBeTimed(analysis.history()) || analysis.realTime().isEmpty()) {
      return Finding.unknown("leases run in real time: add \"time\" to every operation and crash");
    }
    FindingBuilder findings = new FindingBuilder();
    if (analysis.mayLackEvents()) {
      findings.doubt("the history was cut short, and a hold may be in the lost part");
    }
    LeaseTimeline leases = new LeaseTimeline(analysis);
    Set<Hold> counted = new HashSet<>();
    for (LockLog lock : analysis.locks()) {
      // Of the promised stretches so far, and of the others, the one that ends last.
      Map<Boolean, LeaseSegment> longest = new TreeMap<>();
      for (LeaseSegment segment : leases.segments(lock)) {
        for (LeaseSegment rival : longest.values()) {
          LeaseOverlap overlap = new LeaseOverlap(lock, rival, segment);
          if (segment.from() < rival.to()
              && culprit.apply(overlap).map(counted::add).orElse(false)) {
            findings.violation(() -> violation.apply(overlap));
          }
        }
        longest.merge(segment.isPromised(), segment, (a, b) -> b.to() > a.to() ? b : a);
      }
    }
    return findings.build();
  }

  /** The two holds, in the order of their grants. */
  Witness.Overlap witness(History history, @Nullable AppliedFault sessionFault) {
    return history.time(first.hold().grant()) <= history.time(second.hold().grant())
        ? new Witness.Overlap(first.hold(), second.hold(), false, sessionFault)
        : new Witness.Overlap(second.hold(), first.hold(), false, sessionFault);
  }
}
