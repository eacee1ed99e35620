package dev.beforehand.checker;

import dev.beforehand.checker.linear.LockHabits;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTime;
import java.util.Optional;

/** Lamport's condition I: holds of one lock by different processes never overlap. */
final class Exclusion implements Property {
  static final String NAME = "exclusion";
  static final String NO_GRANT = "no lock was ever granted";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "Two processes never hold one lock together";
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    // Knossos's mutex has no owner. Where one process frees another's lock, there are no holds.
    return !analysis.locks().isEmpty()
        && !(analysis.history().isFromJepsen() && LockHabits.of(analysis).handover() != null);
  }

  @Override
  public Finding check(Analysis analysis) {
    if (!analysis.hasGrant()) {
      return Finding.unknown(NO_GRANT);
    }
    Tally tally = new Tally();
    for (LockLog lock : analysis.locks()) {
      Overlaps overlaps = new Overlaps(analysis, lock);
      if (!analysis.mayLackEvents()) {
        overlaps.find(lock.holds(), tally);
        continue;
      }
      // An open hold lasted until its process's last event, and may have ended right after it.
      overlaps.find(lock.holds().stream().map(hold -> atLeast(analysis, hold)).toList(), tally);
      Tally ifStillHeld = new Tally();
      overlaps.find(lock.holds(), ifStillHeld);
      if (ifStillHeld.finding().verdict() != Verdict.HOLDS) {
        tally.doubt("the history was cut short, and the end of a hold may be in the lost part");
      }
    }
    return tally.finding();
  }

  private static Hold atLeast(Analysis analysis, Hold hold) {
    if (!hold.isOpen()) {
      return hold;
    }
    CausalGraph graph = analysis.graph();
    int last = graph.last(analysis.history().process(hold.grant()));
    Optional<RealTime> time = analysis.realTime();
    while (time.isPresent() && time.get().at(last) == History.ABSENT) {
      last = graph.previous(last);
    }
    return new Hold(hold.request(), last, true);
  }
}
