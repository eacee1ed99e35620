package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.load.PropertyNames;
import dev.beforehand.histories.History;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a test found, whether of a protocol, a real lock, a recorded history or a benchmark.
 *
 * @param findings the verdict on each property
 * @param failures one for each property that was violated
 * @param excuses for each property of a protocol, its assumptions that excuse a violation. Of one
 *     that was found, only the faults that took effect count, so a bug that needs no fault is
 *     unexpected
 * @param lastRun the first run that left a property in doubt or else the last run, judged, if it
 *     was kept
 * @param stats figures beyond the coverage, such as the number of states
 */
public record Outcome(
    Conditions conditions,
    Map<String, Finding> findings,
    List<Failure> failures,
    Map<String, List<String>> excuses,
    SearchCoverage coverage,
    @Nullable Result lastRun,
    Map<String, Long> stats) {

  /**
   * What was tested and how. All of it is text for people.
   *
   * @param name the protocol's built-in name or class, the lock's name, or the history's file
   * @param subject the name in short, with any clock and parameters that are not the default ones
   * @param faults the kinds of fault, joined by commas, or the title of a script
   * @param setup the size of the runs and whatever else sets this test apart
   * @param heading the setup as the heading of the result gives it
   * @param details lines that follow the verdicts, such as the scopes of an exploration
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  public record Conditions(
      String name,
      String subject,
      String faults,
      String setup,
      TestMethod method,
      String heading,
      List<String> details) {
    /**
     * For Beforehand's own packages.
     *
     * @hidden
     */
    public Conditions(String name, String subject, String faults, String setup, TestMethod method) {
      this(name, subject, faults, setup, method, setup, List.of());
    }

    /**
     * For Beforehand's own packages.
     *
     * @hidden
     */
    public Conditions describedAs(String newHeading, List<String> lines) {
      return new Conditions(name, subject, faults, setup, method, newHeading, List.copyOf(lines));
    }

    /**
     * For Beforehand's own packages.
     *
     * @hidden
     */
    public Conditions {}

    /**
     * For Beforehand's own packages.
     *
     * @hidden
     */
    @Override
    public TestMethod method() {
      return method;
    }
  }

  /** The verdict on all properties together. */
  public Verdict verdict() {
    return findings.values().stream()
        .map(Finding::verdict)
        .reduce(Verdict::and)
        .orElse(Verdict.UNKNOWN);
  }

  /**
   * The verdict on one property. That of a built-in one which was not judged is unknown.
   *
   * @throws dev.beforehand.histories.InputException if there is no such property
   */
  public Verdict verdict(String property) {
    String name = PropertyNames.resolve(property, findings.keySet());
    Finding finding = findings.get(name);
    if (finding != null) {
      return finding.verdict();
    }
    // The handlers are judged in every test of a protocol, but listed only if they fail.
    boolean finished =
        conditions.method() == TestMethod.EXHAUSTIVE
            ? findings.values().stream().anyMatch(any -> any.verdict() == Verdict.HOLDS)
            : coverage.runs() > 0;
    return name.equals(Checker.HANDLERS) && finished ? Verdict.HOLDS : Verdict.UNKNOWN;
  }

  public Optional<Failure> failure(String property) {
    String name = PropertyNames.resolve(property, findings.keySet());
    return failures.stream().filter(failure -> failure.property().equals(name)).findFirst();
  }

  /** The history of the first failure, or else of the last run. */
  public Optional<History> history() {
    return failures.stream()
        .findFirst()
        .map(Failure::history)
        .or(() -> Optional.ofNullable(lastRun).map(Result::history));
  }

  /** Whether a property failed that none of the protocol's assumptions excuses. */
  public boolean hasUnexpectedFailure() {
    return failures.stream().anyMatch(failure -> failure.excuses().isEmpty());
  }
}
