package dev.beforehand.reports.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.html.PageLinks;
import dev.beforehand.reports.story.Expectation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IndexPageTest {
  private static final IndexRow QUIET =
      row("none", TestMethod.SEARCH, Verdict.HOLDS, Expectation.PROMISED);
  private static final IndexRow EXPECTED =
      row("loss", TestMethod.SEARCH, Verdict.VIOLATED, Expectation.NOT_PROMISED);
  private static final IndexRow SURPRISE =
      row("delay", TestMethod.SEARCH, Verdict.VIOLATED, Expectation.PROMISED);

  @Test
  void onlyAnExhaustiveSearchProves() {
    assertThat(HtmlReport.index(List.of(QUIET), Map.of()))
        .contains("○ holds", "in 3,000 runs", "evidence, not proof")
        .doesNotContain("✓");
    IndexRow explored = row("none", TestMethod.EXHAUSTIVE, Verdict.HOLDS, Expectation.PROMISED);
    assertThat(HtmlReport.index(List.of(explored), Map.of()))
        .contains("✓ proved", "within bounds, 3,000 states");
  }

  @Test
  void tellsSurprisesFromExpectedViolations() {
    assertThat(HtmlReport.index(List.of(EXPECTED), Map.of()))
        .contains("No surprise, 1 expected violation.", "✕ expected")
        .doesNotContain("Surprises");
    assertThat(HtmlReport.index(List.of(EXPECTED, SURPRISE), Map.of()))
        .contains("1 surprise, 1 expected violation.", "Surprises", "‼ violated");
  }

  @Test
  void callsOnlyGivenFilesRecordedHistories() {
    IndexRow program = row("loss", TestMethod.SEARCH, Verdict.VIOLATED, Expectation.UNSTATED);
    assertThat(HtmlReport.index(List.of(program), Map.of())).contains(">1 violation.<");
    IndexRow file = row("a.edn", TestMethod.HISTORY, Verdict.VIOLATED, Expectation.UNSTATED);
    assertThat(HtmlReport.index(List.of(file), Map.of()))
        .contains("1 violation in recorded histories.");
  }

  @Test
  void printsTheMatrixAsText() {
    assertThat(TextReport.matrix(List.of(QUIET, EXPECTED, SURPRISE)))
        .isEqualTo(
            """
            lamport (3 processes)

              fault  exclusion     tried
              -----  ------------  ----------
              none   holds         3,000 runs
              loss   violated      3,000 runs
              delay  violated (!)  3,000 runs

              delay, exclusion: violated (!): two hold it

              holds         no violation in 3,000 runs: evidence, not proof
              violated      as expected: the run breaks an assumption of the protocol
              violated (!)  a surprise: the protocol promises this property

            1 surprise, 1 expected violation.
            """);
  }

  @Test
  void aLinkStaysBesideThePage() {
    assertThat(PageLinks.beside("../a b.html")).isEqualTo("..%2Fa%20b.html");
    assertThat(PageLinks.beside("javascript:alert(1)")).doesNotContain(":");
  }

  private static IndexRow row(
      String fault, TestMethod method, Verdict verdict, Expectation promise) {
    IndexRow.Cell cell =
        new IndexRow.Cell(verdict, promise, verdict == Verdict.HOLDS ? "" : "two hold it", null);
    return new IndexRow(
        "lamport", "3 processes", fault, method, 3000, Map.of("exclusion", cell), null);
  }
}
