package dev.beforehand.explore;

import static dev.beforehand.histories.util.TextFormat.count;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.BreadthFirstSearch.SearchExtent;
import dev.beforehand.explore.ExplorationResult.Counterexample;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.ExplorationScope;
import dev.beforehand.explore.system.ExploredRun;
import dev.beforehand.explore.system.ObservedMonitor;
import dev.beforehand.impl.Traits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the observations of the searches of one scope, each with a shortest run that shows it,
 * and draws from them the answer for a property: a counterexample, a proof, or why it is unknown.
 */
final class ExplorationVerdicts {
  private static final Finding UNCONFIRMED =
      Finding.unknown(
          "the search took a run for a violation, and its replay does not show one. That is a fault of the model checker, unless an equals ignores part of a state or a handler is not deterministic");

  private static final String LEAVES_BOUNDS =
      "some runs leave the protocol's own bounds before they have settled";
  private static final String AT_HORIZON = "a process can still wait at the horizon";

  /** The observations whose runs may be asked for. */
  private static final long WITH_RUNS =
      Stream.of(
              Observation.HANDLER_FAILS,
              Observation.STAMP_NOT_RISING,
              Observation.INEXACT_VECTOR,
              Observation.TWO_HOLDERS,
              Observation.OVERTAKING,
              Observation.OVERTAKEN,
              Observation.DEADLOCK,
              Observation.REFUSES_ALL,
              Observation.NOT_LINEARIZABLE,
              Observation.NUMBER_NOT_RISING)
          .mapToLong(observation -> observation.bit)
          .reduce(-Observation.ofInvariant(0), (all, bit) -> all | bit);

  private final Map<Long, ExploredRun> paths = new HashMap<>();
  private final boolean timed;
  private long seen;

  ExplorationVerdicts(Traits traits) {
    this.timed = traits.isTimed();
  }

  /** Takes over those observations of a search that are in the mask. */
  void add(BreadthFirstSearch search, long mask) {
    seen |= search.observed() & mask;
    for (long rest = search.observed() & mask & WITH_RUNS; rest != 0; rest &= rest - 1) {
      long observation = Long.lowestOneBit(rest);
      paths.merge(
          observation,
          search.runTo(observation),
          (old, other) -> other.moves().size() < old.moves().size() ? other : old);
    }
  }

  long seen() {
    return seen;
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

  PropertyAnswer on(StateCondition condition, int index, SearchExtent extent) {
    long observation = Observation.ofInvariant(index);
    boolean mustReach = StateCondition.isReachability(condition);
    String doubt = unfinished(extent);
    if (!saw(observation)) {
      return verdict(
          doubt == null && mustReach ? "no state within the bounds has it" : doubt, extent, false);
    }
    String reason = "reached after " + count(pathTo(observation).moves().size(), "step");
    return mustReach
        ? new PropertyAnswer(new Finding(Verdict.HOLDS, List.of(), 0, reason), null, false)
        : violated(observation, null);
  }

  PropertyAnswer on(ObservedMonitor observed, ExplorationScope scope, SearchExtent extent) {
    boolean atEnd = observed.needsRest(scope);
    if (saw(observed.violated())) {
      Counterexample example = new Counterexample(pathTo(observed.violated()), atEnd, null);
      return new PropertyAnswer(UNCONFIRMED, example, true);
    }
    String gap = unfinished(extent);
    if (gap == null
        && atEnd
        && (saw(Observation.TIMEOUTS_EXHAUSTED.bit | Observation.OUT_OF_BOUNDS.bit)
            || (scope.isTimed() && saw(Observation.TIMER)))) {
      return verdict(
          "it is judged when no message or timer is left, and some runs may never come to that",
          extent,
          true);
    }
    if (gap == null && !saw(observed.tested())) {
      gap = "no run within the bounds puts it to the test";
    }
    return verdict(gap, extent, false);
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
    if (check == CheckedProperty.PROGRESS && saw(Observation.REFUSES_ALL)) {
      return violated(Observation.REFUSES_ALL.bit, null);
    }
    if (check == CheckedProperty.CLOCK_CONDITION && saw(Observation.INEXACT_VECTOR)) {
      return new PropertyAnswer(
          Finding.unknown(
              "the search can prove vectors exact only if each event raises its own entry and no"
                  + " other"),
          new Counterexample(pathTo(Observation.INEXACT_VECTOR.bit), false, null),
          true);
    }
    boolean cutShort = extent.limit() != null || saw(Observation.FATAL);
    String doubt = cutShort ? null : doubt(check);
    boolean suspect =
        doubt != null && !List.of(check.untested, LEAVES_BOUNDS, AT_HORIZON).contains(doubt);
    return verdict(doubt != null ? doubt : unfinished(extent), extent, suspect);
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
    if (check != CheckedProperty.PROGRESS) {
      return null;
    }
    return endlessWait() == null && mayRefuseAll() && !saw(Observation.LONE_GRANT)
        ? "requests can fail, and the protocol never comes to rest, so the search cannot tell whether they fail for ever"
        : endlessWait();
  }

  /** Whether the protocol fails some requests that must succeed when they are alone. */
  boolean mayRefuseAll() {
    return saw(Observation.REQUEST_FAILS);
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
    if (saw(Observation.WAITS_AT_HORIZON)) {
      return AT_HORIZON;
    }
    return saw(Observation.OUT_OF_BOUNDS) ? LEAVES_BOUNDS : null;
  }

  private @Nullable String unfinished(SearchExtent extent) {
    if (saw(Observation.HANDLER_FAILS)) {
      return "the search stopped at a handler's failure";
    }

    if (saw(Observation.TOO_MANY_DRAWS)) {
      return "a step can draw more sequences of random numbers than the search tries; draw from smaller ranges";
    }
    if (extent.complete() && extent.states() == 0) {
      return "the protocol starts outside its own bounds";
    }
    return extent.complete()
        ? null
        : "the search %s after %s, and found nothing in the runs of up to %s"
            .formatted(
                extent.limit(), count(extent.states(), "state"), count(extent.depth(), "step"));
  }

  private static PropertyAnswer verdict(
      @Nullable String doubt, SearchExtent extent, boolean suspect) {
    String proof = "proved within the bounds, in " + count(extent.states(), "state");
    return new PropertyAnswer(
        doubt == null ? new Finding(Verdict.HOLDS, List.of(), 0, proof) : Finding.unknown(doubt),
        null,
        suspect);
  }

  private PropertyAnswer violated(long observation, @Nullable String claim) {
    return new PropertyAnswer(
        UNCONFIRMED,
        new Counterexample(
            pathTo(observation),
            (observation & (Observation.DEADLOCK.bit | Observation.REFUSES_ALL.bit)) != 0,
            claim),
        true);
  }

  private ExploredRun pathTo(long observation) {
    return requireNonNull(paths.get(observation));
  }
}
