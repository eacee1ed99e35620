package dev.beforehand.checker.clocks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.VectorClockPass;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Lamport's clock condition, and for vectors its converse too. */
public final class ClockCondition extends BuiltInProperty {
  public ClockCondition() {
    super(
        "clock-condition",
        "If a happened before b, a has the smaller stamp; for vectors, only then");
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
    FindingBuilder findings = new FindingBuilder();
    boolean compared =
        kind.get() == Stamp.Vector.class
            ? checkVectors(graph, findings)
            : checkTotallyOrdered(graph, findings);
    if (!compared) {
      findings.doubt("no stamped event happened before another, so there is nothing to compare");
    }
    return findings.build();
  }

  /** With a total order, it is enough to compare each stamp with the largest one in its past. */
  private boolean checkTotallyOrdered(CausalGraph graph, FindingBuilder findings) {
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
          findings.violation(() -> doesNotGrow(graph, earlier, event));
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
  private boolean checkVectors(CausalGraph graph, FindingBuilder findings) {
    History history = graph.history;
    StampedEvents stamped = new StampedEvents(graph);
    VectorClockPass pass = new VectorClockPass(graph);
    pass.run(
        (event, row) -> {
          if (!history.isStamped(event)) {
            return;
          }
          for (int process : stamped.processes()) {
            int column = pass.column(process);
            boolean own = process == history.process(event);
            int known = own ? graph.position(event) : column < 0 ? 0 : row[column];
            int inside = stamped.lastAmong(process, known);
            int outside = own ? History.NONE : stamped.firstAfter(process, known);
            if (inside != History.NONE && !history.isStampedBefore(inside, event)) {
              findings.violation(() -> doesNotGrow(graph, inside, event));
              return;
            }
            if (outside != History.NONE && history.isStampedBefore(outside, event)) {
              findings.violation(() -> falseCausality(history, outside, event));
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
        name(), summary, new Witness.StampConflict(earlier, later, graph.path(earlier, later)));
  }

  private Violation falseCausality(History history, int earlier, int later) {
    String summary =
        "%s (stamp %s) has a smaller vector than %s (stamp %s), but did not happen before it"
            .formatted(
                Phrases.event(history, earlier),
                history.stamp(earlier),
                Phrases.event(history, later),
                history.stamp(later));
    return new Violation(name(), summary, new Witness.StampConflict(earlier, later, List.of()));
  }
}
