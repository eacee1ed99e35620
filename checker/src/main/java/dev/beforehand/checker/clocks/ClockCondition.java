package dev.beforehand.checker.clocks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import java.util.Arrays;
import java.util.List;

/**
 * The property {@code clock-condition}: if a happened before b, then a has the smaller stamp.
 * Vector stamps must also keep the converse.
 */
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
    History history = analysis.history();
    if (!appliesTo(analysis)) {
      return Finding.untested("no event has a stamp");
    }
    CausalGraph graph = analysis.graph();
    FindingBuilder findings = new FindingBuilder();
    boolean compared =
        history.stampKind().orElseThrow() == Stamp.Vector.class
            ? checkVectors(history, graph, findings)
            : checkTotallyOrdered(history, graph, findings);
    Finding finding = findings.build();
    return compared || finding.verdict() == Verdict.VIOLATED
        ? finding
        : Finding.untested(
            "no stamped event happened before another, so there is nothing to compare");
  }

  /** With a total order, it is enough to compare each stamp with the largest one in its past. */
  private boolean checkTotallyOrdered(History history, CausalGraph graph, FindingBuilder findings) {
    // For each event, the stamped event that is largest among itself and its past.
    int[] largest = new int[history.size()];
    int[] largestSoFar = new int[history.processes().size()];
    Arrays.fill(largestSoFar, History.NONE);
    boolean compared = false;
    for (int rank = 0; rank < history.size(); rank++) {
      int event = graph.atRank(rank);
      int before = largestSoFar[history.process(event)];
      for (int i = 0; i < graph.causeCount(event); i++) {
        int other = largest[graph.cause(event, i)];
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
          findings.violation(() -> violation(history, graph.path(earlier, event), earlier, event));
        }
      }
      largestSoFar[history.process(event)] = largest[event];
    }
    return compared;
  }

  private boolean checkVectors(History history, CausalGraph graph, FindingBuilder findings) {
    return new VectorConflicts(history, graph)
        .find(
            (earlier, later, ordered) ->
                findings.violation(
                    () ->
                        violation(
                            history,
                            ordered ? graph.path(earlier, later) : List.of(),
                            earlier,
                            later)));
  }

  /** The path leads from the earlier event to the later, and is empty if only their stamps do. */
  private Violation violation(History history, List<Integer> path, int earlier, int later) {
    String first = Phrases.event(history, earlier) + " (stamp " + history.stamp(earlier) + ")";
    String second = Phrases.event(history, later) + " (stamp " + history.stamp(later) + ")";
    String summary =
        path.isEmpty()
            ? first + " has a smaller vector than " + second + ", but did not happen before it"
            : first + " happened before " + second + ", but its stamp is not smaller";
    return new Violation(name(), summary, new Witness.StampConflict(earlier, later, path));
  }
}
