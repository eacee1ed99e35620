package dev.beforehand.reports.index;

import dev.beforehand.checker.Verdict;
import dev.beforehand.reports.story.Expectation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of the index. Rows with the same subject and setup make one table.
 *
 * @param subject the protocol, or "Recorded histories"
 * @param setup what the rows of a table share, such as "3 processes, 3 requests each, seed 1"
 * @param label the faults, the file, or the protocol of a benchmark
 * @param runs how many runs were tried, or for {@link TestMethod#EXHAUSTIVE}, states
 * @param cells by property, in order
 * @param page a page about the row as a whole, such as that of a run that holds
 */
public record IndexRow(
    String subject,
    String setup,
    String label,
    TestMethod method,
    long runs,
    Map<String, Cell> cells,
    @Nullable String page) {

  /** The subject of a benchmark's rows, whose labels are protocols. */
  public static final String BENCHMARK = "Benchmark";

  /**
   * One property in one row.
   *
   * @param text the violation's summary, or why the verdict is unknown, or empty
   * @param page the file, beside the index, that tells the story
   */
  public record Cell(Verdict verdict, Expectation expectation, String text, @Nullable String page) {

    /** Whether a promise was broken. */
    public boolean surprises() {
      return verdict == Verdict.VIOLATED && expectation == Expectation.PROMISED;
    }
  }
}
