package dev.beforehand.harness.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.services.runner.CaseRunner.RecordedCase;
import dev.beforehand.faults.services.runner.RecordedRun;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.JsonReader;
import java.util.List;
import java.util.PrimitiveIterator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * When a violation that a slow machine could cause counts. Of the plays, an x is one that fails.
 */
class ViolationConfirmationTest {
  private static final Cut CUT = Cut.parse("acquire 1 silent for-good");

  @ParameterizedTest
  @CsvSource({
    "o, true, false",
    "xooo, true, false",
    "xoox, true, true",
    "xooo, false, true",
  })
  void inASearch(String plays, boolean dependsOnTiming, boolean counts) {
    var left = plays.chars().iterator();
    var result = search(left, dependsOnTiming).explore(List.of(CUT)).get(0);
    assertThat(!result.play.violated().isEmpty()).isEqualTo(counts);
    assertThat(left.hasNext()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "ooo, true, false",
    "xox, true, true",
    "oxoooo, true, false",
    "oxooox, true, true",
    "oxo, false, true",
  })
  void inThreePlaysOfOneCase(String plays, boolean dependsOnTiming, boolean counts) {
    var left = plays.chars().iterator();
    var result = search(left, dependsOnTiming).repeat(CUT, 3);
    assertThat(!result.play.violated().isEmpty()).isEqualTo(counts);
    assertThat(left.hasNext()).isFalse();
  }

  private static CutSearch search(PrimitiveIterator.OfInt plays, boolean dependsOnTiming) {
    return new CutSearch(
        (cases, atOnce, byShape, header, onPlayed) ->
            cases.stream()
                .map(
                    cut ->
                        new RecordedCase(
                            cut, run(plays.next() == 'x'), true, false, dependsOnTiming))
                .toList(),
        1,
        PropertySelection.of(List.of(Checker.EXCLUSION)),
        Header.NONE);
  }

  private static RecordedRun run(boolean overlaps) {
    String second =
        """
        {"process":"P1","type":"invoke","f":"acquire","time":3}
        {"process":"P1","type":"ok","f":"acquire","time":4}
        """;
    String history =
        """
        {"process":"P0","type":"invoke","f":"acquire","time":1}
        {"process":"P0","type":"ok","f":"acquire","time":2}
        %s{"process":"P0","type":"invoke","f":"release","time":5}
        {"process":"P0","type":"ok","f":"release","time":6}
        {"end":true}
        """
            .formatted(overlaps ? second : "");
    return new RecordedRun(JsonReader.parse(history), 1, null);
  }
}
