package dev.beforehand.workloads.counter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.EventType;
import dev.beforehand.workloads.ScriptedCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.StatisticsReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterPropertyTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          final-sum | a add 3; b read 99; a final 3 | HOLDS |
          final-sum | a add 3; a add -5; b final 3; a final -2 | VIOLATED | the final read of b is 3, but the sum of the 2 acknowledged adds is -2
          final-sum | a add 1; a add 4 info; a final 5; b final 1 | HOLDS |
          final-sum | a add 1; a add 4 info; a final 3 | VIOLATED | no choice among the 1 add
          final-sum | a add 1; a add 4 fail; a final 5 | VIOLATED |
          final-sum | a add 1; a read 1; a final nil info | UNKNOWN | no final read succeeded
          final-sum | a add 1; a read 0 | UNKNOWN | there is no final read
          final-sum | a add 1; silence; a read 0 | VIOLATED |
          final-sum | a add 1; silence; a read 0; a read 1 | HOLDS |
          final-sum | a add 1; a final 1; b add 2; b final 1 | VIOLATED | the final read of b is 1, but the sum of the 2 acknowledged adds is 3
          final-sum | a add 1; a final 1; b add 2; b final 3 | HOLDS |
          final-sum | a final 0; b add 2; b final 2 | HOLDS |
          final-sum | a add 0; a final 0 | UNKNOWN | no add that changes
          counter-bounds | a read nil; a add 1; a add 1 info; b read 2; b read 1 | HOLDS |
          counter-bounds | a add 1; b read 0; b read 1 | VIOLATED | b read 0, but the adds until then allow only 1
          counter-bounds | a add 1; a add 2 info; b read 4 | VIOLATED | only 1 to 3
          counter-bounds | a read 0; a add 1 | UNKNOWN | no read followed
          counter-bounds | a add 1; a read 1; a final nil info | UNKNOWN | no final read succeeded
          """)
  void knownAnswers(String property, String script, Verdict verdict, String words) {
    Finding finding = ScriptedCalls.of(script).finding(property);
    assertThat(finding.verdict()).isEqualTo(verdict);
    assertThat(finding.summary()).contains(Objects.requireNonNullElse(words, ""));
  }

  @Test
  void pastTheBoundOnWorkOnlyTheRangeOfSumsIsKnown() {
    List<Long> deltas = LongStream.range(1, 31).map(power -> 1L << power).boxed().toList();
    SubsetSums sums = new SubsetSums(0, deltas);
    assertThat(sums.isExact()).isFalse();
    assertThat(LongStream.of(-1, 0, 3, (1L << 31) - 2, (1L << 31) - 1).filter(sums::mayContain))
        .containsExactly(0L, 3L, (1L << 31) - 2);
  }

  private static Set<Long> allSums(long base, List<Long> deltas) {
    Set<Long> sums = new HashSet<>(Set.of(base));
    deltas.forEach(delta -> List.copyOf(sums).forEach(sum -> sums.add(sum + delta)));
    return sums;
  }

  @Property(tries = 200, seed = "1")
  void subsetSumsAreThoseOfAllSubsets(@ForAll long seed) {
    Random random = new Random(seed);
    List<Long> deltas =
        random.longs(random.nextInt(12), -2, 4).map(n -> n * n * n).boxed().toList();
    SubsetSums sums = new SubsetSums(7, deltas);
    assertThat(
            LongStream.range(-100, 350)
                .filter(sums::mayContain)
                .boxed()
                .collect(Collectors.toSet()))
        .isEqualTo(allSums(7, deltas));
  }

  /** Overlapping adds and reads that are seldom far off, and then a final read. */
  private static ScriptedCalls anyScript(Random random) {
    ScriptedCalls script = new ScriptedCalls();
    long sum = 0;
    for (int step = 0; step < 8; step++) {
      String process = "p" + random.nextInt(3);
      if (random.nextInt(3) > 0) {
        long delta = random.nextInt(7) - 3L;
        sum += delta;
        script.begin(process, "add", delta, ScriptedCalls.anyOutcome(random));
      } else {
        script.begin(
            process, "read", sum + random.nextInt(9) / 8, ScriptedCalls.anyOutcome(random));
      }
    }
    script.endAll();
    script.call("p0", "final", sum + random.nextInt(5) / 4, EventType.OK);
    return script;
  }

  /** What a read may return if each add that it need not have may count or not. */
  private static Set<Long> possible(ScriptedCalls script, ScriptedCalls.Made read) {
    long certain = 0;
    List<Long> uncertain = new ArrayList<>();
    for (ScriptedCalls.Made add : script.calls) {
      if (add.isOk("add") && add.ended() < read.began()) {
        certain += (Long) add.value();
      } else if (add.f().equals("add")
          && add.outcome() != EventType.FAIL
          && add.began() < read.ended()) {
        uncertain.add((Long) add.value());
      }
    }
    return allSums(certain, uncertain);
  }

  @Property(tries = 300, seed = "1")
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void finalSumAgreesWithTryingEachSubset(@ForAll long seed) {
    Random random = new Random(seed);
    ScriptedCalls script = anyScript(random);
    ScriptedCalls.Made read = script.calls.get(script.calls.size() - 1);
    script.assertViolated("final-sum", !possible(script, read).contains((Long) read.value()));
  }

  @Property(tries = 300, seed = "1")
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void counterBoundsAgreesWithTheLeastAndGreatestSubset(@ForAll long seed) {
    Random random = new Random(seed);
    ScriptedCalls script = anyScript(random);
    script.assertViolated(
        "counter-bounds",
        script.calls.stream()
            .filter(read -> read.isOk("read"))
            .anyMatch(
                read ->
                    (Long) read.value() < Collections.min(possible(script, read))
                        || (Long) read.value() > Collections.max(possible(script, read))));
  }
}
