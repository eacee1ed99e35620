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
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.StampFields;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The property {@code clock-condition}: if a happened before b, then a has the smaller stamp.
 * Vector stamps must also keep the converse.
 */
public final class ClockCondition extends BuiltInProperty {
  /** The order of two events' stamps. */
  private interface TotalOrder {
    boolean isBefore(int a, int b);
  }

  public ClockCondition() {
    super(
        "clock-condition",
        "If a happened before b, a has the smaller stamp; for vectors, only then");
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return analysis.history().stampKind().isPresent()
        || HistoryOrigin.of(analysis.history()).trace();
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    if (HistoryOrigin.of(history).trace()) {
      return SpanOrder.check(name(), history);
    }
    if (!appliesTo(analysis)) {
      return Finding.untested("no event has a stamp");
    }
    CausalGraph graph = analysis.graph();
    Supplier<IntStream> stamped =
        () -> IntStream.range(0, history.size()).filter(history::isStamped);
    Optional<RecordedComparisons> recorded = RecordedComparisons.of(history, stamped.get());
    Class<? extends Stamp> kind = history.stampKind().orElseThrow();
    if (recorded.isPresent()) {
      return finding(
          found -> checkPairs(history, graph, stamped.get().toArray(), recorded.get(), found));
    } else if (kind == Stamp.Vector.class) {
      return finding(found -> checkVectors(history, graph, found));
    } else if (kind != Stamp.Plain.class) {
      return finding(found -> checkTotallyOrdered(history, graph, history::isStampedBefore, found));
    }
    return StampRanks.judge(
        history,
        stamped.get().toArray(),
        history::stamp,
        ranks ->
            finding(
                found ->
                    checkTotallyOrdered(
                        history,
                        graph,
                        (a, b) -> ranks.applyAsLong(a) < ranks.applyAsLong(b),
                        found)));
  }

  /** The finding of a check that tells whether it had any stamps to compare. */
  private static Finding finding(Predicate<FindingBuilder> check) {
    FindingBuilder findings = new FindingBuilder();
    boolean compared = check.test(findings);
    Finding finding = findings.build();
    return compared || finding.verdict() == Verdict.VIOLATED
        ? finding
        : Finding.untested(
            "no stamped event happened before another, so there is nothing to compare");
  }

  /**
   * Refuses stamps that are objects but no vectors, such as <code>{"wall":7,"logical":0}</code>.
   *
   * @throws dev.beforehand.histories.InputException if no entry of any names a process
   */
  public static void requireVectorsOfProcesses(History history) {
    Set<String> entries = new LinkedHashSet<>();
    int first = History.NONE;
    for (int event = 0; event < history.size(); event++) {
      if (history.stamp(event) instanceof Stamp.Vector vector) {
        first = first == History.NONE ? event : first;
        entries.addAll(vector.processes());
      }
    }
    if (!entries.isEmpty() && Collections.disjoint(entries, history.processes())) {
      throw history.badInput(
          first,
          "this \"clock\" is an object, and so a vector, but no entry such as \"%s\" names a process; write a hybrid stamp as an array such as [1700,9], or give --properties clock-condition if it is a vector"
              .formatted(entries.iterator().next()));
    }
  }

  /** With a total order, it is enough to compare each stamp with the largest one in its past. */
  private boolean checkTotallyOrdered(
      History history, CausalGraph graph, TotalOrder order, FindingBuilder findings) {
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
        if (before == History.NONE || (other != History.NONE && order.isBefore(before, other))) {
          before = other;
        }
      }
      largest[event] = before;
      if (history.isStamped(event)) {
        compared |= before != History.NONE;
        if (before == History.NONE || order.isBefore(before, event)) {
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

  /** A library's comparison need not be transitive or antisymmetric, so each pair is checked. */
  private boolean checkPairs(
      History history,
      CausalGraph graph,
      int[] stamped,
      RecordedComparisons said,
      FindingBuilder findings) {
    boolean exact =
        said.callsAnyConcurrent()
            || Boolean.TRUE.equals(history.header().about().get(StampFields.DETECTS_CONCURRENCY));
    boolean compared = false;
    for (int later : stamped) {
      // The nearest conflict of each event makes the shortest story.
      for (int i = stamped.length - 1; i >= 0; i--) {
        int earlier = stamped[i];
        boolean ordered = graph.happenedBefore(earlier, later);
        compared |= ordered;
        char forth = said.compare(earlier, later);
        char back = said.compare(later, earlier);
        if (ordered && (forth != RecordedComparisons.BEFORE || back != RecordedComparisons.AFTER)) {
          findings.violation(() -> violation(history, graph.path(earlier, later), earlier, later));
          break;
        } else if (exact
            && graph.concurrent(earlier, later)
            && forth != RecordedComparisons.CONCURRENT) {
          findings.violation(() -> falselyOrdered(history, earlier, later, forth));
          break;
        }
      }
    }
    return compared;
  }

  private Violation falselyOrdered(History history, int a, int b, char order) {
    String summary =
        "%s and %s are concurrent, but the clock's comparison says %s"
            .formatted(withStamp(history, a), withStamp(history, b), order);
    return new Violation(name(), summary, new Witness.Events(List.of(a, b)));
  }

  private static String withStamp(History history, int event) {
    return Phrases.event(history, event) + " (stamp " + history.stamp(event) + ")";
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
    String first = withStamp(history, earlier);
    String second = withStamp(history, later);
    String summary =
        path.isEmpty()
            ? first + " has a smaller vector than " + second + ", but did not happen before it"
            : first + " happened before " + second + ", but its stamp is not smaller";
    return new Violation(name(), summary, new Witness.StampConflict(earlier, later, path));
  }
}
