package dev.beforehand.checker;

import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Lamport's clock condition, and for vectors its converse too. */
final class ClockCondition implements Property {
  @Override
  public String name() {
    return "clock-condition";
  }

  @Override
  public String description() {
    return "If a happened before b, a has the smaller stamp; for vectors, only then";
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return analysis.history().stampKind().isPresent();
  }

  @Override
  public Finding check(Analysis analysis) {
    Optional<Class<? extends Stamp>> kind = analysis.history().stampKind();
    if (kind.isEmpty()) {
      return Finding.unknown("no event has a stamp");
    }
    CausalGraph graph = analysis.graph();
    Tally tally = new Tally();
    boolean compared =
        kind.get() == Stamp.Vector.class
            ? checkVectors(graph, tally)
            : checkTotallyOrdered(graph, tally);
    if (!compared) {
      tally.doubt("no stamped event happened before another, so there is nothing to compare");
    }
    return tally.finding();
  }

  /** With a total order, it is enough to compare each stamp with the largest one in its past. */
  private boolean checkTotallyOrdered(CausalGraph graph, Tally tally) {
    History history = graph.history;
    // For each event, the stamped event that is largest among itself and its past.
    int[] largest = new int[history.size()];
    int[] largestSoFar = new int[history.processes().size()];
    Arrays.fill(largestSoFar, History.NONE);
    boolean compared = false;
    for (int rank = 0; rank < history.size(); rank++) {
      int event = graph.atRank(rank);
      int before = largestSoFar[history.process(event)];
      for (int i = 0; i < graph.causes.count(event); i++) {
        int other = largest[graph.causes.get(event, i)];
        if (before == History.NONE
            || (other != History.NONE && history.isStampedBefore(before, other))) {
          before = other;
        }
      }
      largest[event] = before;
      if (history.isStamped(event)) {
        compared |= before != History.NONE;
        if (before == History.NONE || history.isStampedBefore(before, event)) {
          largest[event] = event;
        } else {
          int earlier = before;
          tally.violation(() -> doesNotGrow(graph, earlier, event));
        }
      }
      largestSoFar[history.process(event)] = largest[event];
    }
    return compared;
  }

  /**
   * Once stamps grow within each process, two events of each process decide for all of it: its last
   * stamped one in an event's past must be smaller, and its first one outside must not be.
   */
  private boolean checkVectors(CausalGraph graph, Tally tally) {
    History history = graph.history;
    StampedEvents stamped = new StampedEvents(graph);
    Sweep sweep = new Sweep(graph);
    sweep.run(
        (event, row) -> {
          if (!history.isStamped(event)) {
            return;
          }
          for (int process : stamped.processes()) {
            int column = sweep.column(process);
            boolean own = process == history.process(event);
            int known = own ? graph.position(event) : column < 0 ? 0 : row[column];
            int inside = stamped.lastAmong(process, known);
            int outside = own ? History.NONE : stamped.firstAfter(process, known);
            if (inside != History.NONE && !history.isStampedBefore(inside, event)) {
              tally.violation(() -> doesNotGrow(graph, inside, event));
              return;
            }
            if (outside != History.NONE && history.isStampedBefore(outside, event)) {
              tally.violation(() -> claimsTooMuch(history, outside, event));
              return;
            }
          }
        });
    return stamped.count() > 1;
  }

  private Violation doesNotGrow(CausalGraph graph, int earlier, int later) {
    History history = graph.history;
    String summary =
        "%s (stamp %s) happened before %s (stamp %s), but its stamp is not smaller"
            .formatted(
                Phrases.event(history, earlier),
                history.stamp(earlier),
                Phrases.event(history, later),
                history.stamp(later));
    return new Violation(
        name(), summary, new Witness.Stamps(earlier, later, graph.path(earlier, later)));
  }

  private Violation claimsTooMuch(History history, int earlier, int later) {
    String summary =
        "%s (stamp %s) has a smaller vector than %s (stamp %s), but did not happen before it"
            .formatted(
                Phrases.event(history, earlier),
                history.stamp(earlier),
                Phrases.event(history, later),
                history.stamp(later));
    return new Violation(name(), summary, new Witness.Stamps(earlier, later, List.of()));
  }
}
