package dev.beforehand.checker;

import dev.beforehand.histories.History;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Two stretches of different holds that overlap in time. The first began no later. */
record Clash(LockLog lock, Stretch first, Stretch second) {

  /**
   * Judges a history by its clashes, in O(n log n).
   *
   * @param culprit the hold that a clash counts against, if any; each counts once
   */
  static Finding judge(
      Analysis analysis,
      Function<Clash, Optional<Hold>> culprit,
      Function<Clash, Violation> violation) {
    if (!analysis.hasGrant()) {
      return Finding.unknown(Exclusion.NO_GRANT);
    }
    if (!Leases.canBeTimed(analysis.history()) || analysis.realTime().isEmpty()) {
      return Finding.unknown("leases run in real time: add \"time\" to every operation and crash");
    }
    Tally tally = new Tally();
    if (analysis.mayLackEvents()) {
      tally.doubt("the history was cut short, and a hold may be in the lost part");
    }
    Leases leases = new Leases(analysis);
    Set<Hold> counted = new HashSet<>();
    for (LockLog lock : analysis.locks()) {
      // Of the promised stretches so far, and of the others, the one that ends last.
      Map<Boolean, Stretch> longest = new TreeMap<>();
      for (Stretch stretch : leases.stretches(lock)) {
        for (Stretch rival : longest.values()) {
          Clash clash = new Clash(lock, rival, stretch);
          if (stretch.from() < rival.to() && culprit.apply(clash).map(counted::add).orElse(false)) {
            tally.violation(() -> violation.apply(clash));
          }
        }
        longest.merge(stretch.isPromised(), stretch, (a, b) -> b.to() > a.to() ? b : a);
      }
    }
    return tally.finding();
  }

  /** The two holds, in the order of their grants. */
  Witness.Overlap witness(History history) {
    return history.time(first.hold().grant()) <= history.time(second.hold().grant())
        ? new Witness.Overlap(first.hold(), second.hold(), false)
        : new Witness.Overlap(second.hold(), first.hold(), false);
  }
}
