package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.List;
import java.util.Optional;

/**
 * The property {@code exclusion}, Lamport's condition I: holds of one lock by different processes
 * never overlap, unless both are shared. A lock with permits never has more holds than those.
 */
public final class MutualExclusion extends BuiltInProperty {
  public static final String NAME = "exclusion";

  public MutualExclusion() {
    super(NAME, "Two processes never hold one lock together", Event.ACQUIRE, Event.RELEASE);
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    // Knossos's mutex has no owner. Where one process frees another's lock, there are no holds.
    return !analysis.locks().isEmpty()
        && !(analysis.history().isFromJepsen()
            && analysis.locks().stream().allMatch(LockLog::isMutex)
            && LockUsage.of(analysis).foreignRelease() != null);
  }

  @Override
  public boolean readsMessages(boolean timed) {
    return !timed;
  }

  @Override
  public Finding check(Analysis analysis) {
    if (!analysis.hasGrant()) {
      return NO_GRANT;
    }
    FindingBuilder findings = new FindingBuilder();
    for (LockLog lock : analysis.locks()) {
      if (lock.unclearRelease() != History.NONE) {
        findings.doubt(
            "%s holds %s in both modes, and its release (%s) does not say which it gives up: add \"mode\""
                .formatted(
                    Phrases.who(analysis.history(), lock.unclearRelease()),
                    lock.name(),
                    analysis.history().location(lock.unclearRelease())));
      }
      if (!analysis.mayLackEvents()) {
        find(analysis, lock, lock.holds(), findings);
        continue;
      }
      // An open hold lasted until its process's last event, and may have ended right after it.
      find(
          analysis,
          lock,
          lock.holds().stream().map(hold -> endedAtLastEvent(analysis, hold)).toList(),
          findings);
      FindingBuilder ifStillHeld = new FindingBuilder();
      find(analysis, lock, lock.holds(), ifStillHeld);
      if (ifStillHeld.build().verdict() != Verdict.HOLDS) {
        findings.doubt("the history was cut short, and the end of a hold may be in the lost part");
      }
    }
    return findings.build();
  }

  private static void find(
      Analysis analysis, LockLog lock, List<Hold> holds, FindingBuilder findings) {
    if (!lock.isSemaphore()) {
      new HoldOverlaps(analysis, lock).find(holds, findings);
    }
    if (lock.permits() > 0) {
      new PermitOverruns(analysis, lock)
          .find(holds.stream().filter(lock::takesPermit).toList(), findings);
    }
  }

  /** The hold as short as it can have been: if open, it ends at its process's last event. */
  private static Hold endedAtLastEvent(Analysis analysis, Hold hold) {
    if (!hold.isOpen()) {
      return hold;
    }
    CausalGraph graph = analysis.graph();
    int last = graph.last(analysis.history().process(hold.grant()));
    Optional<RealTimeOrder> time = analysis.realTime();
    while (time.isPresent() && time.get().at(last) == History.ABSENT) {
      last = graph.previous(last);
    }
    return hold.endedAt(last, true);
  }
}
