package dev.beforehand.harness;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.histories.History;
import dev.beforehand.reports.TestMethod;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a search, an exploration or a replay found.
 *
 * @param setup the size of the runs and whatever else sets this apart, for people
 * @param findings the verdict on each property
 * @param failures one for each property that was violated
 * @param lastRun the last run, judged, if it was kept
 * @param stats figures beyond the coverage, such as the number of states
 */
public record Outcome(
    ProtocolUnderTest subject,
    Set<FaultKind> faults,
    String setup,
    TestMethod method,
    Map<String, Finding> findings,
    List<Failure> failures,
    SearchCoverage coverage,
    @Nullable Result lastRun,
    Map<String, Long> stats) {

  /** The verdict on all properties together. */
  public Verdict verdict() {
    return findings.values().stream()
        .map(Finding::verdict)
        .reduce(Verdict::and)
        .orElse(Verdict.UNKNOWN);
  }

  /** The verdict on one property, which is unknown if it was not judged. */
  public Verdict verdict(String property) {
    Finding finding = findings.get(property);
    return finding == null ? Verdict.UNKNOWN : finding.verdict();
  }

  public Optional<Failure> failure(String property) {
    return failures.stream().filter(failure -> failure.property().equals(property)).findFirst();
  }

  /** The history of the first failure, or else of the last run. */
  public Optional<History> history() {
    return failures.stream()
        .findFirst()
        .map(Failure::history)
        .or(() -> Optional.ofNullable(lastRun).map(Result::history));
  }

  /**
   * The protocol's assumptions that excuse a violation of the property. For one that was found,
   * only faults that took effect in its history count: a bug that needs no fault is a surprise.
   */
  public List<String> excuses(String property) {
    List<String> asked = faults.stream().map(FaultKind::toString).toList();
    return subject.excuses(
        property,
        failure(property).<Collection<String>>map(Failure::faultConditions).orElse(asked));
  }

  /** Whether the protocol broke a promise that it made. */
  public boolean hasUnexpectedFailure() {
    return failures.stream().anyMatch(failure -> excuses(failure.property()).isEmpty());
  }
}
