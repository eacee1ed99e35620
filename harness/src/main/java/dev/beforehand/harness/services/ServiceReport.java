package dev.beforehand.harness.services;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.OutcomeText;
import dev.beforehand.reports.TextReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The report of a test of a real service, which also tells of each case of an exploration. */
public class ServiceReport extends Report {
  /**
   * One case of an exploration.
   *
   * @param reached whether the call came to where the fault was to strike
   * @param violations a sentence for each property that the case violated
   * @param repeats how often it was repeated. Of many cases that violate one property, only a few
   *     are
   * @param shown how many of the repeats showed the violation
   * @param history its file, if it failed and reports were written. Its header has the case
   */
  public record Case(
      Disruption disruption,
      boolean reached,
      Map<String, String> violations,
      int repeats,
      int shown,
      @Nullable Path history) {
    /** The case of an exploration of cuts. */
    public Cut cut() {
      return (Cut) disruption;
    }

    /** The case of an exploration of failovers. */
    public Failover failover() {
      return (Failover) disruption;
    }
  }

  private final List<Case> cases;
  private final List<String> closingLines;

  ServiceReport(Report report, List<Case> cases, List<String> closingLines) {
    super(report);
    this.cases = List.copyOf(cases);
    this.closingLines = List.copyOf(closingLines);
  }

  protected ServiceReport(ServiceReport other) {
    this(other, other.cases, other.closingLines);
  }

  /** The cases of an exploration, or the one that was asked for. */
  public List<Case> cases() {
    return cases;
  }

  @Override
  public String toString() {
    return super.toString()
        + closingLines.stream()
            .map(line -> "\n" + TextReport.safe(line))
            .collect(Collectors.joining())
        + (closingLines.isEmpty() ? "" : "\n");
  }

  /** The service, its faults and the size of the test, in a line. */
  public String title() {
    return OutcomeText.heading(outcome());
  }

  @Override
  public ServiceReport assertHolds(String... properties) {
    super.assertHolds(properties);
    return this;
  }

  @Override
  public ServiceReport assertNotViolated(String... properties) {
    super.assertNotViolated(properties);
    return this;
  }

  @Override
  public ServiceReport assertViolates(String property) {
    super.assertViolates(property);
    return this;
  }
}
