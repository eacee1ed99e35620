package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.histories.util.TimeParser;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The base of the two properties that share out the blame for overlapping holds of a lock service.
 * It finds the {@link LeaseSegment}s that overlap and counts each hold at fault once.
 */
abstract class LeaseProperty extends BuiltInProperty {
  LeaseProperty(String name, String description) {
    super(name, description, Event.ACQUIRE, Event.RELEASE, Event.RENEW);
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
    if (!history.isFromRuntime() && noLeaseIsUsable(analysis)) {
      return Finding.unknown(
          "each \"lease\" would end before it could be used, if it is in nanoseconds; give --time-unit, or write a lease as \"30s\"");
    }
    FindingBuilder findings = new FindingBuilder();
    if (analysis.mayLackEvents()) {
      findings.doubt("the history was cut short, and a hold may be in the lost part");
    }
    LeaseTimeline leases = new LeaseTimeline(analysis);
    Set<Hold> counted = new HashSet<>();
    for (LockLog lock : analysis.locks()) {
      RunningSegments running = new RunningSegments(history, lock);
      for (LeaseSegment second : leases.segments(lock)) {
        for (RunningSegments.Rivals rivals : running.add(second)) {
          LeaseSegment culprit = culprit(rivals.first(), second);
          if (culprit != null && counted.add(culprit.hold())) {
            findings.violation(
                () ->
                    violation(
                        history,
                        lock,
                        culprit,
                        Stream.concat(rivals.all().get().stream(), Stream.of(second)).toList()));
          }
        }
      }
    }
    return findings.build();
  }

  /** Whether there are leases, and each is shorter than its call or, by a real clock, than 1 ms. */
  private static boolean noLeaseIsUsable(Analysis analysis) {
    History history = analysis.history();
    return analysis.operations().stream()
        .filter(call -> call.isOk() && history.lease(call.end()) != History.ABSENT)
        .map(
            call -> {
              long granted = history.time(call.end());
              long least = TimeParser.isDate(granted) ? Durations.MILLISECOND : 0;
              return history.lease(call.end())
                  < Math.max(least, granted - history.time(call.invoke()));
            })
        .reduce(Boolean::logicalAnd)
        .orElse(false);
  }

  private Violation violation(
      History history, LockLog lock, LeaseSegment culprit, List<LeaseSegment> all) {
    List<Hold> holds =
        all.stream()
            .map(LeaseSegment::hold)
            .sorted(Comparator.comparingLong(hold -> history.time(hold.grant())))
            .toList();
    LeaseSegment other = all.get(culprit.equals(all.get(0)) ? all.size() - 1 : 0);
    String summary = summary(history, lock, culprit, other);
    if (holds.stream().allMatch(lock::takesPermit)) {
      summary +=
          "; it has %s, and %s held it"
              .formatted(
                  TextFormat.count(lock.permits(), "permit"), Phrases.holders(history, holds));
    } else if (holds.stream().anyMatch(Hold::shared)) {
      summary +=
          "; only %s's hold was shared"
              .formatted(Phrases.holders(history, holds.stream().filter(Hold::shared).toList()));
    }
    return new Violation(name(), summary, Witness.Overlap.of(holds, false, culprit.fault()));
  }
}
