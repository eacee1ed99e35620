package dev.beforehand.explore;

import static dev.beforehand.histories.util.TextFormat.count;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.BreadthFirstSearch.SearchExtent;
import dev.beforehand.explore.ExplorationResult.Counterexample;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.system.ExplorationSettings.NamedInvariant;
import dev.beforehand.explore.system.PackedMove;
import dev.beforehand.faults.run.Move;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the observations of all searches, each with a shortest run that shows it, and draws from
 * them the answer for a property: a counterexample, a proof, or why it is unknown.
 */
final class ExplorationVerdicts {
  private static final Finding UNCONFIRMED =
      Finding.unknown(
          "the search found a violation that its replay does not show: look for an equals that"
              + " ignores part of a state, or a handler that is not deterministic");

  private final Map<Long, List<Move>> paths = new HashMap<>();
  private final boolean timed;
  private long seen;

  /** Verdicts on a protocol whose holds and grants are compared by time, or else causally. */
  ExplorationVerdicts(boolean timed) {
    this.timed = timed;
  }

  void add(BreadthFirstSearch search, TransitionCache transitions) {
    seen |= search.observed();
    for (long rest = search.observed(); rest != 0; rest &= rest - 1) {
      long observation = Long.lowestOneBit(rest);
      List<Move> moves = PackedMove.toMoves(search.pathTo(observation), transitions);
      paths.merge(observation, moves, (old, other) -> other.size() < old.size() ? other : old);
    }
  }

  boolean saw(long observed) {
    return (seen & observed) != 0;
  }

  boolean saw(Observation observation) {
    return saw(observation.bit);
  }

  PropertyAnswer onHandlers(String failure) {
    return violated(Observation.HANDLER_FAILS.bit, failure);
  }

  PropertyAnswer onInvariant(int index, NamedInvariant invariant, SearchExtent extent) {
    long observation = Observation.ofInvariant(index);
    String doubt = unfinished(extent);
    if (!saw(observation)) {
      return verdict(
          doubt == null && invariant.mustReach() ? "no run within the bounds reaches it" : doubt,
          extent);
    }
    if (invariant.mustReach()) {
      String reason = "reached after " + count(pathTo(observation).size(), "step");
      return new PropertyAnswer(new Finding(Verdict.HOLDS, List.of(), 0, reason), null);
    }
    return violated(
        observation, "the invariant '" + invariant.name() + "' is false after this run");
  }

  /** Where no request fails, the story of a broken order ends at the grant that comes too soon. */
  Observation endOfOvertaking() {
    return saw(Observation.REQUEST_FAILS) ? Observation.OVERTAKEN : Observation.OVERTAKING;
  }

  /** The answer for a property whose last search came this far. */
  PropertyAnswer on(CheckedProperty check, SearchExtent extent) {
    if (saw(check.violation)) {
      return violated(
          (check == CheckedProperty.ORDER ? endOfOvertaking() : check.violation).bit, null);
    }
    if (check == CheckedProperty.CLOCK_CONDITION && saw(Observation.INEXACT_VECTOR)) {
      return new PropertyAnswer(
          Finding.unknown(
              "the search can prove vectors exact only if each event raises its own entry and no"
                  + " other"),
          new Counterexample(pathTo(Observation.INEXACT_VECTOR.bit), false, null));
    }
    boolean cutShort = extent.limit() != null || saw(Observation.FATAL);
    String doubt = cutShort ? null : doubt(check);
    return verdict(doubt != null ? doubt : unfinished(extent), extent);
  }

  /** Why a search that tried every state still does not prove the property, if so. */
  private @Nullable String doubt(CheckedProperty check) {
    if (!saw(check.tested)) {
      return check.untested;
    }
    if (check == CheckedProperty.FENCING && saw(Observation.UNNUMBERED)) {
      return "some grants have no token";
    }
    if (check == CheckedProperty.ORDER && saw(Observation.OVERTAKING) && endlessWait() != null) {
      return "a request can be overtaken, and it is not certain that it then fails";
    }
    if (check == CheckedProperty.ORDER
        && !timed
        && saw(Observation.TIMER)
        && saw(Observation.TWO_HOLDERS)) {
      return "for a protocol with timers, the search can prove order only where exclusion holds";
    }
    return check == CheckedProperty.PROGRESS ? endlessWait() : null;
  }

  /** Why a process might wait for ever in a run that does not settle, if it might. */
  @Nullable String endlessWait() {
    if (saw(Observation.TIMEOUTS_EXHAUSTED)) {
      return "a process still waits after the most timeouts that the bounds allow, and the search"
          + " cannot tell whether they ever end";
    }
    if (saw(Observation.POSSIBLE_LIVELOCK)) {
      return "a process can wait while steps go on and on, and the search cannot tell whether"
          + " they ever end";
    }
    return saw(Observation.OUT_OF_BOUNDS)
        ? "some runs leave the protocol's own bounds before they have settled"
        : null;
  }

  private @Nullable String unfinished(SearchExtent extent) {
    if (saw(Observation.HANDLER_FAILS)) {
      return "the search stopped at a handler's failure";
    }
    if (saw(Observation.READS_TIME)) {
      return "the protocol or its clock reads physical time, which only the simulator has";
    }
    if (extent.complete() && extent.states() == 0) {
      return "the protocol starts outside its own bounds";
    }
    return extent.complete()
        ? null
        : "the search reached %s after %s, and found nothing in the runs of up to %s"
            .formatted(
                extent.limit(), count(extent.states(), "state"), count(extent.depth(), "step"));
  }

  private static PropertyAnswer verdict(@Nullable String doubt, SearchExtent extent) {
    String proof = "proved within the bounds, in " + count(extent.states(), "state");
    return new PropertyAnswer(
        doubt == null ? new Finding(Verdict.HOLDS, List.of(), 0, proof) : Finding.unknown(doubt),
        null);
  }

  private PropertyAnswer violated(long observation, @Nullable String claim) {
    return new PropertyAnswer(
        UNCONFIRMED,
        new Counterexample(pathTo(observation), observation == Observation.DEADLOCK.bit, claim));
  }

  private List<Move> pathTo(long observation) {
    return requireNonNull(paths.get(observation));
  }
}
