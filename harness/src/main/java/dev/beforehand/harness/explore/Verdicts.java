package dev.beforehand.harness.explore;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Move;
import dev.beforehand.harness.explore.Survey.Answer;
import dev.beforehand.harness.explore.Survey.Counterexample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What follows from the signs that the sweeps have seen. */
final class Verdicts {
  private static final Finding UNCONFIRMED =
      Finding.unknown(
          "the search found a violation that its replay does not show: look for an equals that"
              + " ignores part of a state, or a handler that is not deterministic");

  private final Map<Long, List<Move>> paths = new HashMap<>();
  private final boolean timed;
  private long seen;

  /** Verdicts on a protocol whose holds and grants are compared by time, or else causally. */
  Verdicts(boolean timed) {
    this.timed = timed;
  }

  void add(Map<Long, List<Move>> found) {
    found.forEach(
        (sign, moves) -> {
          paths.merge(sign, moves, (old, other) -> other.size() < old.size() ? other : old);
          seen |= sign;
        });
  }

  boolean saw(long signs) {
    return (seen & signs) != 0;
  }

  boolean saw(Sign sign) {
    return saw(sign.bit);
  }

  Answer onHandlers(String failure) {
    return violated(Sign.HANDLER_FAILS.bit, failure);
  }

  Answer onInvariant(int index, String name, Sweep.Reach reach) {
    long sign = Sign.ofInvariant(index);
    return saw(sign)
        ? violated(sign, "the invariant '" + name + "' is false after this run")
        : verdict(unfinished(reach), reach);
  }

  /** Where no request fails, the story of a broken order ends at the grant that comes too soon. */
  Sign endOfOvertaking() {
    return saw(Sign.REQUEST_FAILS) ? Sign.OVERTAKEN : Sign.OVERTAKING;
  }

  /** The answer for a check, of which the last sweep came this far. */
  Answer on(Check check, Sweep.Reach reach) {
    if (saw(check.violation)) {
      return violated((check == Check.ORDER ? endOfOvertaking() : check.violation).bit, null);
    }
    if (check == Check.CLOCK_CONDITION && saw(Sign.ODD_VECTOR)) {
      return new Answer(
          Finding.unknown(
              "the search can prove vectors exact only if each event raises its own entry and no"
                  + " other"),
          new Counterexample(pathTo(Sign.ODD_VECTOR.bit), false, null));
    }
    boolean cutShort = reach.limit() != null || saw(Sign.FATAL);
    String doubt = cutShort ? null : doubt(check);
    return verdict(doubt != null ? doubt : unfinished(reach), reach);
  }

  /** Why a search that tried every state still does not prove the property, if so. */
  private @Nullable String doubt(Check check) {
    if (!saw(check.tested)) {
      return check.untested;
    }
    if (check == Check.FENCING && saw(Sign.UNNUMBERED)) {
      return "some grants have no token";
    }
    if (check == Check.ORDER && saw(Sign.OVERTAKING) && endlessWait() != null) {
      return "a request can be overtaken, and it is not certain that it then fails";
    }
    if (check == Check.ORDER && !timed && saw(Sign.TIMER) && saw(Sign.TWO_HOLD)) {
      return "for a protocol with timers, the search can prove order only where exclusion holds";
    }
    return check == Check.PROGRESS ? endlessWait() : null;
  }

  /** Why a process might wait for ever in a run that does not settle, if it might. */
  @Nullable String endlessWait() {
    if (saw(Sign.RETRIES)) {
      return "a process still waits after the most timeouts that the bounds allow, and the search"
          + " cannot tell whether they ever end";
    }
    if (saw(Sign.BUSY)) {
      return "a process can wait while steps go on and on, and the search cannot tell whether"
          + " they ever end";
    }
    return saw(Sign.OUT_OF_BOUNDS)
        ? "some runs leave the protocol's own bounds before they have settled"
        : null;
  }

  private @Nullable String unfinished(Sweep.Reach reach) {
    if (saw(Sign.HANDLER_FAILS)) {
      return "the search stopped at a handler's failure";
    }
    if (saw(Sign.READS_TIME)) {
      return "the protocol or its clock reads physical time, which only the simulator has";
    }
    if (reach.complete() && reach.states() == 0) {
      return "the protocol starts outside its own bounds";
    }
    return reach.complete()
        ? null
        : "the search reached %s after %s, and found nothing in the runs of up to %s"
            .formatted(
                reach.limit(),
                Scope.count(reach.states(), "state"),
                Scope.count(reach.depth(), "step"));
  }

  private static Answer verdict(@Nullable String doubt, Sweep.Reach reach) {
    String proof = "proved within the bounds, in " + Scope.count(reach.states(), "state");
    return new Answer(
        doubt == null ? new Finding(Verdict.HOLDS, List.of(), 0, proof) : Finding.unknown(doubt),
        null);
  }

  private Answer violated(long sign, @Nullable String claim) {
    return new Answer(UNCONFIRMED, new Counterexample(pathTo(sign), sign == Sign.STUCK.bit, claim));
  }

  private List<Move> pathTo(long sign) {
    return requireNonNull(paths.get(sign));
  }
}
