package dev.beforehand.explore;

import static dev.beforehand.explore.Limits.firstScope;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.locks.TlaLamportMutex;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Known state counts and verdicts. Those tagged {@code proof} take millions of states. */
class ProofsTest {
  private static final List<String> PROPERTIES =
      List.of("clock-condition", "exclusion", "order", "progress");

  private static Answers explore(TestSearch search, int nodes, int requests) {
    return search.nodes(nodes).requests(requests).explore(firstScope());
  }

  /** The counts are those of TLC and SPIN. */
  @ParameterizedTest
  @CsvSource({"2, 4, 401", "2, 6, 1043", "3, 3, 10209", "3, 4, 70472"})
  void theTlaVariantHasItsKnownStates(int nodes, int maxClock, long states) {
    for (int threads = 1; threads <= 2; threads++) {
      TestSearch tla =
          new TestSearch(new TlaLamportMutex(new Parameters(Map.of("maxClock", "" + maxClock))))
              .nodes(nodes);
      Answers answers = tla.threads(threads).explore(firstScope()).assertHolds();
      assertThat(answers.result().states()).isEqualTo(states);
    }
  }

  @Test
  @Tag("proof")
  void theLargerTlaVariantsHaveTheirKnownStates() {
    theTlaVariantHasItsKnownStates(3, 6, 724_274);
    theTlaVariantHasItsKnownStates(3, 10, 6_859_761);
  }

  @ParameterizedTest
  @CsvSource({
    "none, ''",
    "delay, ''",
    "pause, ''",
    "partition, ''",
    "skew, ''",
    "reorder, exclusion progress",
    "loss, exclusion progress",
    "duplicate, exclusion progress",
    "crash, progress",
    "restart, clock-condition exclusion order progress"
  })
  void lamportWithTwoProcesses(String fault, String lost) {
    requireLost(explore(new TestSearch(new LamportMutex()).faults(fault), 2, 2), lost);
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "none, ''",
    "loss, exclusion order progress",
    "crash, progress",
    "restart, clock-condition exclusion order progress"
  })
  void lamportWithThreeProcesses(String fault, String lost) {
    requireLost(explore(new TestSearch(new LamportMutex()).faults(fault), 3, 1), lost);
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({"reorder", "duplicate"})
  void oneFaultBreaksOrderWithThreeProcesses(String fault) {
    TestSearch order = new TestSearch(new LamportMutex()).faults(fault).properties("order");
    assertThat(explore(order, 3, 1).verdict("order")).isEqualTo(Verdict.VIOLATED);
  }

  private static void requireLost(Answers answers, String lost) {
    for (String property : PROPERTIES) {
      assertThat(answers.verdict(property))
          .as(property)
          .isEqualTo(lost.contains(property) ? Verdict.VIOLATED : Verdict.HOLDS);
    }
    assertThat(answers.violations().values()).allMatch(Answers.Confirmed::excused);
  }
}
