package dev.beforehand.workloads.broadcast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.workloads.ScriptedCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.StatisticsReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeliveryOrderTest {

  private static final int MESSAGES = 5;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          causal-order | a broadcast 1; a broadcast 2; b read [1 2] | HOLDS |
          causal-order | a broadcast 1; a broadcast 2; b read [2 1] | VIOLATED | b delivered 2 before 1, though a had broadcast 1 before it broadcast 2
          causal-order | a broadcast 1; b read [1]; b broadcast 2; c read [2] | VIOLATED | c delivered 2 without 1, though b had read 1 before it broadcast 2
          causal-order | a broadcast 1; b broadcast 2; a broadcast 3; c read [2 1 3]; a read [1 3 2] | HOLDS |
          causal-order | a broadcast 1 info; a broadcast 2; a broadcast 3; b read [2 3 1] | HOLDS |
          causal-order | a broadcast 1; a broadcast 2 info; b read [2] | VIOLATED |
          causal-order | a read [1]; a broadcast 1 | VIOLATED | a had read 1 before it broadcast 1
          causal-order | a broadcast 1; b read [1 1] | VIOLATED | b delivered 1 twice
          causal-order | a broadcast 1; b broadcast 2; a read [2 1] | UNKNOWN | no read has a message that another
          total-order | a read [1 2 3]; b read [1 2]; a read [1] | HOLDS |
          total-order | a read [1 2 3 4]; b read [4 5 1] | VIOLATED | a delivered 1 before 4, and b delivered 4 before 1
          total-order | a read [1 2]; b read [2 3]; c read [3 1] | VIOLATED | a delivered 1 before 2, and b delivered 2 before 3, and c delivered 3 before 1
          total-order | a read [1 2]; b read [2 3]; c read [3 1]; d read [3 2] | VIOLATED | b delivered 2 before 3, and d delivered 3 before 2
          total-order | a read [1 3]; a read [1 2 3] | VIOLATED | a changed its order: it read 3 in place 2, and later 2
          total-order | a read [1 2]; b read [1] | UNKNOWN | no two processes
          """)
  void knownAnswers(String property, String script, Verdict verdict, String words) {
    Finding finding = ScriptedCalls.of(script).finding(property);
    assertThat(finding.verdict()).isEqualTo(verdict);
    assertThat(finding.summary()).contains(Objects.requireNonNullElse(words, ""));
  }

  @Test
  void aSetHasNoOrderToJudge() {
    assertThatThrownBy(
            () -> ScriptedCalls.of("a read #{1 2}; b read #{2 1}").finding("total-order"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("a set has no order");
  }

  @Test
  void theWitnessIsTheChainFromCauseToEffect() {
    Finding finding =
        ScriptedCalls.of(
                "a broadcast 1; c broadcast 5; b read [1]; b read [1 5]; b broadcast 2; c read [5 2]")
            .finding("causal-order");
    assertThat(finding.violations().get(0).witness().culprits()).containsExactly(0, 5, 8, 11);
  }

  /** Broadcasts of 0, 1 and so on, and reads that mostly list a first few of them in order. */
  private static ScriptedCalls anyScript(Random random) {
    ScriptedCalls script = new ScriptedCalls();
    long sent = 0;
    for (int step = 0; step < 12; step++) {
      String process = "p" + random.nextInt(3);
      if (sent < MESSAGES && random.nextBoolean()) {
        script.begin(process, "broadcast", sent++, ScriptedCalls.anyOutcome(random));
      } else {
        List<Long> list =
            new ArrayList<>(
                LongStream.range(0, sent).filter(any -> random.nextInt(15) > 0).boxed().toList());
        if (list.size() > 1 && random.nextInt(8) == 0) {
          Collections.swap(list, random.nextInt(list.size()), random.nextInt(list.size()));
        }
        script.begin(process, "read", list, ScriptedCalls.anyOutcome(random));
      }
    }
    script.endAll();
    return script;
  }

  private static List<ScriptedCalls.Made> reads(ScriptedCalls script) {
    return script.calls.stream().filter(call -> call.isOk("read")).toList();
  }

  private static boolean[][] closure(BiPredicate<Long, Long> edge) {
    boolean[][] before = new boolean[MESSAGES][MESSAGES];
    for (int round = 0; round < MESSAGES; round++) {
      for (int a = 0; a < MESSAGES; a++) {
        for (int b = 0; b < MESSAGES; b++) {
          before[a][b] |= edge.test((long) a, (long) b);
          for (int c = 0; c < MESSAGES; c++) {
            before[a][b] |= before[a][c] && before[c][b];
          }
        }
      }
    }
    return before;
  }

  private static Optional<ScriptedCalls.Made> broadcast(ScriptedCalls script, Long message) {
    return script.calls.stream()
        .filter(call -> message.equals(call.value()) && call.outcome() != EventType.FAIL)
        .findFirst();
  }

  private static boolean knewBefore(ScriptedCalls script, Long message, ScriptedCalls.Made send) {
    return script.calls.stream()
        .filter(call -> call.process().equals(send.process()) && call.ended() < send.began())
        .anyMatch(
            call ->
                call.isOk("read")
                    ? call.list().contains(message)
                    : call.isOk("broadcast") && message.equals(call.value()));
  }

  @Property(tries = 300, seed = "1")
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void causalOrderAgreesWithTheClosureOfHappenedBefore(@ForAll long seed) {
    Random random = new Random(seed);
    ScriptedCalls script = anyScript(random);
    boolean[][] before =
        closure(
            (a, b) ->
                broadcast(script, a).isPresent()
                    && broadcast(script, b)
                        .filter(send -> knewBefore(script, a, send))
                        .isPresent());
    boolean violated = false;
    for (ScriptedCalls.Made read : reads(script)) {
      for (int place = 0; place < read.list().size(); place++) {
        int message = ((Long) read.list().get(place)).intValue();
        for (int cause = 0; cause < MESSAGES; cause++) {
          violated |=
              before[cause][message] && !read.list().subList(0, place).contains((long) cause);
        }
      }
    }
    script.assertViolated("causal-order", violated);
  }

  @Property(tries = 300, seed = "1")
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void totalOrderAgreesWithTheClosureOfAllPairs(@ForAll long seed) {
    Random random = new Random(seed);
    ScriptedCalls script = anyScript(random);
    List<ScriptedCalls.Made> reads = reads(script);
    boolean[][] before =
        closure(
            (a, b) ->
                reads.stream()
                    .map(ScriptedCalls.Made::list)
                    .anyMatch(list -> list.contains(a) && list.indexOf(a) < list.indexOf(b)));
    boolean violated = IntStream.range(0, MESSAGES).anyMatch(message -> before[message][message]);
    for (ScriptedCalls.Made one : reads) {
      for (ScriptedCalls.Made other : reads) {
        int common = Math.min(one.list().size(), other.list().size());
        violated |=
            one.process().equals(other.process())
                && !one.list().subList(0, common).equals(other.list().subList(0, common));
      }
    }
    script.assertViolated("total-order", violated);
  }
}
