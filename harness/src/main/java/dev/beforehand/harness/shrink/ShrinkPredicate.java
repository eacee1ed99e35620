package dev.beforehand.harness.shrink;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What every step of shrinking must keep: the same property violated, with no new kind of fault. It
 * also counts the work done, so that shrinking is bounded and still the same on every machine.
 */
final class ShrinkPredicate {
  /** Fewer faults matter most to a reader, then fewer events, then fewer processes. */
  static final Comparator<Run> SIMPLER =
      Comparator.<Run>comparingInt(run -> run.history().faults().size())
          .thenComparingInt(run -> run.history().size())
          .thenComparingInt(run -> requireNonNull(run.schedule()).nodes());

  // A step in which threads take turns costs about as much as so many others.
  private static final int COST_OF_A_THREADED_STEP = 30;

  private final @Nullable Property property;
  private final Predicate<Run> violates;
  private final Set<String> kinds = new HashSet<>();
  private final SimulationMode mode;
  private final boolean keepsMajority;
  private final Traits traits;
  private final int processes;
  private long work;

  /** The property is null for a failure of the handlers. */
  ShrinkPredicate(
      @Nullable Property property,
      Predicate<Run> violates,
      Run original,
      Traits traits,
      SimulationMode mode) {
    this.mode = mode;
    this.property = property;
    this.violates = violates;
    this.traits = traits;
    String name = property == null ? Checker.HANDLERS : property.name();
    original.history().faults().forEach(placed -> kinds.add(placed.fault().kind()));
    processes = requireNonNull(original.schedule()).nodes();
    // Else fewer processes would turn a real bug into a failure that the protocol foretells.
    keepsMajority =
        !original.lostMajority(traits)
            && traits.excuses(name, Set.of(Traits.NO_MAJORITY)).stream()
                .anyMatch(any -> any.fault().equals(Traits.NO_MAJORITY));
  }

  boolean isMetBy(Run run) {
    History history = run.history();
    count(run);
    return history.faults().stream().allMatch(placed -> kinds.contains(placed.fault().kind()))
        && !(keepsMajority && run.lostMajority(traits))
        && !mayWaitForAnotherCause(run)
        && (property == null
            ? history.ending().error() != null
            : history.ending().error() == null && violates.test(run));
  }

  /** Whether the run has fewer servers than the first, and half of those stop or forget. */
  private boolean mayWaitForAnotherCause(Run run) {
    int servers = traits.serverCount(requireNonNull(run.schedule()).nodes());
    long stopped =
        run.schedule().moves().stream()
            .filter(move -> move.kind() == Move.Kind.CRASH && move.process() < servers)
            .map(Move::process)
            .distinct()
            .count();
    return !allowsCut() && servers < traits.serverCount(processes) && 2 * stopped >= servers;
  }

  void count(Run run) {
    long steps = Math.max(run.history().size(), run.trace().size()) + 20L;
    work += traits.isThreaded() ? COST_OF_A_THREADED_STEP * steps : steps;
  }

  /** Whether the history may end at the violation, unsettled. */
  boolean allowsCut() {
    return property == null || property.isSafety();
  }

  /** Whether what happens after the violation can excuse it, as a request that then fails does. */
  boolean canBeExcused() {
    return Checker.ORDER.equals(property);
  }

  /** Whether the failure is that a run went on for too long, which no shorter schedule shows. */
  boolean restsOnLengthOf(Run run) {
    Ending ending = requireNonNull(run.schedule()).ending();
    return property == null ? ending.error() != null : !allowsCut() && ending.patience() != null;
  }

  /** Whether the run's moves must keep their times, or the protocol would be wronged. */
  boolean restsOnTime(Run run) {
    return requireNonNull(run.schedule()).restsOnTime() && !traits.isAsynchronous();
  }

  /**
   * Whether a run of so many processes has the protocol's roles. A wait among fewer than three
   * servers may have another cause, since a majority is then everyone.
   */
  boolean allowsProcesses(int count) {
    return count >= 2
        && traits.fits(count)
        && (count == processes
            || !Checker.PROGRESS.equals(property)
            || traits.serverCount(count) >= 3
            || traits.serverCount(count) == traits.serverCount(processes));
  }

  SimulationMode mode() {
    return mode;
  }

  /** About how many events have been simulated and judged so far. */
  long work() {
    return work;
  }
}
