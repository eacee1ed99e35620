package dev.beforehand.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IndexTest {
  private static final Row QUIET =
      row("none", Row.Method.SEARCH, Verdict.HOLDS, Expectation.PROMISED);
  private static final Row EXPECTED =
      row("loss", Row.Method.SEARCH, Verdict.VIOLATED, Expectation.NOT_PROMISED);
  private static final Row SURPRISE =
      row("delay", Row.Method.SEARCH, Verdict.VIOLATED, Expectation.PROMISED);

  @Test
  void onlyAnExhaustiveSearchProves() {
    assertThat(Pages.index(List.of(QUIET)))
        .contains("○ none", "in 3,000 runs", "evidence, not proof")
        .doesNotContain("✓");
    Row explored = row("none", Row.Method.EXHAUSTIVE, Verdict.HOLDS, Expectation.PROMISED);
    assertThat(Pages.index(List.of(explored))).contains("✓ proved", "within bounds, 3,000 states");
  }

  @Test
  void tellsSurprisesFromExpectedViolations() {
    assertThat(Pages.index(List.of(EXPECTED)))
        .contains("No surprise, 1 expected violation.", "✕ expected")
        .doesNotContain("Surprises");
    assertThat(Pages.index(List.of(EXPECTED, SURPRISE)))
        .contains("1 surprise, 1 expected violation.", "Surprises", "‼ violated");
  }

  @Test
  void printsTheMatrixAsText() {
    assertThat(Text.matrix(List.of(QUIET, EXPECTED, SURPRISE)))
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
    assertThat(Links.beside("../a b.html")).isEqualTo("..%2Fa%20b.html");
    assertThat(Links.beside("javascript:alert(1)")).doesNotContain(":");
  }

  private static Row row(String fault, Row.Method method, Verdict verdict, Expectation promise) {
    Row.Cell cell =
        new Row.Cell(verdict, promise, verdict == Verdict.HOLDS ? "" : "two hold it", null);
    return new Row("lamport", "3 processes", fault, method, 3000, Map.of("exclusion", cell), null);
  }
}
