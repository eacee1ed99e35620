package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.leases.LeaseTimeline;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rule of {@code fencing} for holds that follow each other: the later has the higher token. It
 * leaves out a hold that may have been stale, since that is the one that a resource should refuse.
 */
final class SuccessiveHolds {
  private final Analysis analysis;
  private final History history;
  private final LeaseTimeline leases;
  private final long firstFault;
  private final long firstSkew;
  // The local events that have a name, which is how a history shows that a timer ran out.
  private final BitSet timers = new BitSet();

  SuccessiveHolds(Analysis analysis) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.leases = new LeaseTimeline(analysis);
    this.firstFault = first(any -> true);
    this.firstSkew = first(placed -> placed.fault().is("skew"));
    for (int event = 0; event < history.size(); event++) {
      timers.set(event, history.type(event) == EventType.LOCAL && history.f(event) != null);
    }
  }

  /** The time of the first such fault. One that has no time may have come before all else. */
  private long first(Predicate<History.PlacedFault> test) {
    return history.faults().stream()
        .filter(test)
        .map(placed -> placed.fault().time())
        .mapToLong(time -> time == null ? Long.MIN_VALUE : time)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Judges exclusive holds of one lock that have tokens. */
  void check(List<Hold> all, String property, FindingBuilder findings) {
    List<Hold> holds = all.stream().filter(this::isWithinAnyLease).toList();
    RealTimeOrder time = analysis.realTime().orElse(null);
    if (time == null) {
      return;
    }
    List<Hold> byEnd =
        holds.stream()
            .filter(hold -> !hold.isOpen() && time.at(hold.end()) != History.ABSENT)
            .sorted(Comparator.comparingLong(hold -> time.at(hold.end())))
            .toList();
    int ended = 0;
    Hold highest = null;
    for (Hold hold : HoldOrder.inRealTime(time, holds)) {
      while (ended < byEnd.size() && time.at(byEnd.get(ended).end()) < time.at(hold.grant())) {
        Hold next = byEnd.get(ended++);
        highest = highest == null || token(next) > token(highest) ? next : highest;
      }
      Hold earlier = highest;
      // One that was asked for after that grant breaks the rule for requests, and is counted there.
      if (earlier != null
          && token(earlier) > token(hold)
          && time.at(earlier.grant()) >= time.at(hold.request().invoke())) {
        findings.violation(() -> backwards(property, earlier, hold));
      }
    }
  }

  /**
   * A lease that was counted on a skewed clock cannot be trusted. Nor can, after any fault, a hold
   * of a lock that rests on time and does not say how long it lasts, such as a session's. A timer
   * that ran out while the hold was waited for may have revoked it, and so counts as time.
   */
  private boolean isWithinAnyLease(Hold hold) {
    long granted = history.time(hold.grant());
    if (history.lease(hold.grant()) == History.ABSENT) {
      int timer = timers.nextSetBit(hold.request().invoke());
      return !(analysis.isTimed() || (timer >= 0 && timer < hold.grant()))
          || history.faults().isEmpty()
          || (granted != History.ABSENT && granted < firstFault);
    }
    int last = hold.isOpen() ? hold.grant() : hold.end();
    if (Stream.of(hold.request().invoke(), hold.grant(), last)
        .anyMatch(event -> history.time(event) == History.ABSENT)) {
      return false;
    }
    long expiry = leases.leaseEnd(hold);
    return granted < firstSkew && granted < expiry && history.time(last) <= expiry;
  }

  private long token(Hold hold) {
    return history.token(hold.grant());
  }

  private Violation backwards(String property, Hold first, Hold second) {
    String summary =
        "tokens went backwards: %s was given %d after %s's hold with %d had ended"
            .formatted(
                Phrases.who(history, second.grant()),
                token(second),
                Phrases.who(history, first.grant()),
                token(first));
    return new Violation(
        property, summary, new Witness.Events(List.of(first.grant(), first.end(), second.grant())));
  }
}
