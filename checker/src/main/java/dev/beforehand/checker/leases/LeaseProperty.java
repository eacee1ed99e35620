package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The base of the two properties that share out the blame for overlapping holds of a lock service.
 * It finds the {@link LeaseSegment}s that overlap, in O(n log n), and counts each hold at fault
 * once.
 */
abstract class LeaseProperty extends BuiltInProperty {
  LeaseProperty(String name, String description) {
    super(name, description);
  }

  /** Of two overlapping segments, of which the first began no later, the one at fault, if any. */
  abstract @Nullable LeaseSegment culprit(LeaseSegment first, LeaseSegment second);

  /** A sentence about an overlap of the culprit's segment and the other. */
  abstract String summary(History history, LockLog lock, LeaseSegment culprit, LeaseSegment other);

  @Override
  public final Finding check(Analysis analysis) {
    if (!analysis.hasGrant()) {
      return NO_GRANT;
    }
    History history = analysis.history();
    if (!LeaseTimeline.canBeTimed(history) || analysis.realTime().isEmpty()) {
      return Finding.unknown("leases run in real time: add \"time\" to every operation and crash");
    }
    FindingBuilder findings = new FindingBuilder();
    if (analysis.mayLackEvents()) {
      findings.doubt("the history was cut short, and a hold may be in the lost part");
    }
    LeaseTimeline leases = new LeaseTimeline(analysis);
    Set<Hold> counted = new HashSet<>();
    for (LockLog lock : analysis.locks()) {
      // Of the promised segments so far, and of the others, the one that ends last.
      Map<Boolean, LeaseSegment> longest = new TreeMap<>();
      for (LeaseSegment second : leases.segments(lock)) {
        for (LeaseSegment first : longest.values()) {
          LeaseSegment culprit = second.from() < first.to() ? culprit(first, second) : null;
          if (culprit != null && counted.add(culprit.hold())) {
            LeaseSegment other = culprit.equals(first) ? second : first;
            Witness witness = witness(history, first.hold(), second.hold(), culprit);
            findings.violation(
                () -> new Violation(name(), summary(history, lock, culprit, other), witness));
          }
        }
        longest.merge(second.isPromised(), second, (a, b) -> b.to() > a.to() ? b : a);
      }
    }
    return findings.build();
  }

  /** The two holds, in the order of their grants. */
  private static Witness witness(History history, Hold a, Hold b, LeaseSegment culprit) {
    boolean inOrder = history.time(a.grant()) <= history.time(b.grant());
    return new Witness.Overlap(inOrder ? a : b, inOrder ? b : a, false, culprit.fault());
  }
}
