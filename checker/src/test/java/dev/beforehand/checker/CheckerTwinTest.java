package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.jgrapht.alg.cycle.CycleDetector;

class CheckerTwinTest {
  private static final String[] NAMES = {
    "clock-condition", "exclusion", "order", "progress", "fencing"
  };

  @Property(seed = "1978", tries = 4000)
  @StatisticsReport(onFailureOnly = true)
  void everyVerdictAgreesWithBruteForceInAnyInterleaving(@ForAll long seed) {
    RandomLockHistory random = new RandomLockHistory(seed);
    BruteForceChecker twin = new BruteForceChecker(random.inOrder());
    History shuffled = JsonReader.parse(JsonHistoryWriter.toString(random.shuffled()));
    Result inOrder = Checker.check(random.inOrder(), NAMES);
    Result interleaved = Checker.check(shuffled, NAMES);
    for (String name : NAMES) {
      Verdict expected = twin.verdict(name);
      assertThat(inOrder.verdict(name)).as(name).isEqualTo(expected);
      assertThat(interleaved.verdict(name)).as("%s, shuffled", name).isEqualTo(expected);
      Statistics.label(name).collect(expected);
      Statistics.label(name)
          .coverage(
              seen -> {
                seen.check(Verdict.HOLDS).percentage(share -> share > 5);
                seen.check(Verdict.VIOLATED).percentage(share -> share > 5);
              });
    }
  }

  @Property(seed = "1978", tries = 1000)
  void witnessesProveWhatTheyClaim(@ForAll long seed) {
    History history = new RandomLockHistory(seed).shuffled();
    BruteForceChecker twin = new BruteForceChecker(history);
    for (Violation violation : Checker.check(history, NAMES).violations()) {
      if (violation.witness() instanceof Witness.StampConflict stamps) {
        boolean ordered = twin.happenedBefore(stamps.earlier(), stamps.later());
        assertThat(history.isStampedBefore(stamps.earlier(), stamps.later())).isNotEqualTo(ordered);
        assertThat(stamps.path().isEmpty()).isNotEqualTo(ordered);
      } else if (violation.witness() instanceof Witness.Overlap overlap) {
        Hold first = overlap.first();
        assertThat(history.process(first.grant()))
            .isNotEqualTo(history.process(overlap.second().grant()));
        assertThat(!first.isOpen() && twin.happenedBefore(first.end(), overlap.second().grant()))
            .isFalse();
      } else if (violation.witness() instanceof Witness.Overtaking overtaking) {
        assertThat(overtaking.path())
            .startsWith(overtaking.earlier().invoke())
            .endsWith(overtaking.later().invoke());
      }
    }
  }

  /**
   * What is left of a file that was cut short must never be blamed for what the whole one excuses.
   */
  @Property(seed = "1978", tries = 2000)
  void aCutHistoryIsViolatedOnlyIfTheWholeOneIs(@ForAll long seed) {
    History whole = new RandomLockHistory(seed).shuffled();
    String text = JsonHistoryWriter.toString(whole);
    int header = text.indexOf('\n');
    History cut =
        JsonReader.parse(
            text.substring(0, header + new Random(seed).nextInt(text.length() - header - 2)));
    // With no message left, nothing says that the processes were not in real-time order.
    if (cut.hasMessages() == whole.hasMessages()) {
      Result expected = Checker.check(whole, NAMES);
      for (Violation violation : Checker.check(cut, NAMES).violations()) {
        assertThat(expected.verdict(violation.property()))
            .as(violation.summary())
            .isEqualTo(Verdict.VIOLATED);
      }
    }
  }

  @Property(seed = "1978", tries = 150)
  void queriesAgreeWithTheTransitiveClosure(@ForAll long seed) {
    History history = new RandomLockHistory(seed).shuffled();
    BruteForceChecker twin = new BruteForceChecker(history);
    CausalGraph graph = new CausalGraph(history);
    long ordered = 0;
    for (int event = 0; event < history.size(); event++) {
      int b = event;
      List<Integer> past = all(history).filter(a -> twin.happenedBefore(a, b)).toList();
      ordered += past.size();
      assertThat(graph.causalPast(b)).isEqualTo(past);
      assertThat(all(history).filter(a -> graph.happenedBefore(a, b)).toList()).isEqualTo(past);
      assertThat(all(history).filter(a -> graph.concurrent(a, b)).toList())
          .isEqualTo(
              all(history)
                  .filter(a -> a != b && !past.contains(a) && !twin.happenedBefore(b, a))
                  .toList());
      List<Integer> path = graph.path(0, b);
      assertThat(path.isEmpty()).isNotEqualTo(past.contains(0));
      for (int i = 1; i < path.size(); i++) {
        assertThat(graph.asGraph().containsEdge(path.get(i - 1), path.get(i))).isTrue();
      }
    }
    assertThat(graph.orderedPairs()).isEqualTo(ordered);
    assertThat(new CycleDetector<>(graph.asGraph()).detectCycles()).isFalse();
  }

  @Property(seed = "1978", tries = 300)
  void theTotalOrderExtendsHappenedBefore(@ForAll long seed) {
    History history = new RandomLockHistory(seed).shuffled();
    BruteForceChecker twin = new BruteForceChecker(history);
    List<Integer> order = new CausalGraph(history).totalOrder();
    assertThat(order)
        .containsExactlyInAnyOrderElementsOf(all(history).filter(history::isStamped).toList());
    if (twin.verdict("clock-condition") == Verdict.HOLDS) {
      for (int i = 0; i < order.size(); i++) {
        int later = order.get(i);
        assertThat(order.subList(0, i)).noneMatch(earlier -> twin.happenedBefore(later, earlier));
      }
    }
  }

  private static Stream<Integer> all(History history) {
    return IntStream.range(0, history.size()).boxed();
  }
}
