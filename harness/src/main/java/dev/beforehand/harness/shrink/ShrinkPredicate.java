package dev.beforehand.harness.shrink;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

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

  // Once broken, these stay broken, so a history can stop there. A user's property may not be so.
  private static final Set<String> SAFETY =
      Set.of("clock-condition", "exclusion", "order", "fencing", "stamp-order", Checker.HANDLERS);

  private final String property;
  private final Function<History, Result> judge;
  private final Set<String> kinds = new HashSet<>();
  private final SimulationMode mode;
  private final boolean keepsMajority;
  private long work;

  ShrinkPredicate(
      String property,
      Function<History, Result> judge,
      Run original,
      Traits traits,
      SimulationMode mode) {
    this.mode = mode;
    this.property = property;
    this.judge = judge;
    original.history().faults().forEach(placed -> kinds.add(placed.fault().kind()));
    // Else fewer processes would turn a real bug into a failure that the protocol foretells.
    keepsMajority =
        !original.lostMajority()
            && traits.excuses(property, Set.of(Traits.NO_MAJORITY)).stream()
                .anyMatch(any -> any.fault().equals(Traits.NO_MAJORITY));
  }

  boolean isMetBy(Run run) {
    History history = run.history();
    work += history.size() + 20;
    return history.faults().stream().allMatch(placed -> kinds.contains(placed.fault().kind()))
        && !(keepsMajority && run.lostMajority())
        && (history.ending().error() == null || property.equals(Checker.HANDLERS))
        && judge.apply(history).verdict(property) == Verdict.VIOLATED;
  }

  /** Whether the history may end at the violation, unsettled. */
  boolean allowsCut() {
    return SAFETY.contains(property);
  }

  /** Whether what happens after the violation can excuse it, as a request that then fails does. */
  boolean canBeExcused() {
    return property.equals("order");
  }

  /** Whether the failure is that a run went on for too long, which no shorter schedule shows. */
  boolean restsOnLengthOf(Run run) {
    Ending ending = requireNonNull(run.schedule()).ending();
    return property.equals(Checker.HANDLERS)
        ? ending.error() != null
        : !allowsCut() && ending.patience() != null;
  }

  SimulationMode mode() {
    return mode;
  }

  /** About how many events have been simulated and judged so far. */
  long work() {
    return work;
  }
}
