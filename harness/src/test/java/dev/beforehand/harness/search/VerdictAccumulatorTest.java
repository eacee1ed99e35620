package dev.beforehand.harness.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.index.TestMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class VerdictAccumulatorTest {
  private static final List<Property> JUDGED = List.of(Checker.EXCLUSION, Checker.FENCING);

  private final VerdictAccumulator verdicts = new VerdictAccumulator(PropertySelection.of(JUDGED));

  /** Adds a run in which two processes hold the lock at once, with tokens in order. */
  private void addDoubleGrant(RunDoubt doubt) {
    List<Event> events = new ArrayList<>();
    for (long process = 0; process < 2; process++) {
      events.add(Event.of("P" + process, EventType.INVOKE).f(Event.ACQUIRE).build());
      events.add(Event.of("P" + process, EventType.OK).f(Event.ACQUIRE).token(process).build());
    }
    verdicts.add(JudgedRun.of(new Run(History.of(events), null, doubt), JUDGED, 1L));
  }

  private List<Verdict> verdicts() {
    Outcome outcome =
        verdicts.outcome(
            new Outcome.Conditions("a", "a", "none", "b", TestMethod.SEARCH), Set.of());
    return outcome.findings().values().stream().map(Finding::verdict).toList();
  }

  @Test
  void aRunWithNoDoubtCountsBothWays() {
    addDoubleGrant(null);
    assertThat(verdicts()).containsExactly(Verdict.VIOLATED, Verdict.HOLDS);
  }

  @Test
  void aPropertyThatOneRunCouldNotSpeakToDoesNotHoldButMayFail() {
    JUDGED.forEach(property -> verdicts.leaveUndecided(property.name(), "no stamps"));
    addDoubleGrant(null);
    assertThat(verdicts()).containsExactly(Verdict.VIOLATED, Verdict.UNKNOWN);
  }

  @Test
  void aViolationSurvivesAnIncompleteRun() {
    addDoubleGrant(RunDoubt.incomplete("a node died"));
    assertThat(verdicts()).containsExactly(Verdict.VIOLATED, Verdict.UNKNOWN);
  }

  @Test
  void nothingCountsOfARunWhoseTimingIsNotToBeTrusted() {
    addDoubleGrant(RunDoubt.untrustedTiming("the machine stalled"));
    assertThat(verdicts()).containsExactly(Verdict.UNKNOWN, Verdict.UNKNOWN);
  }

  @Test
  void aViolationSurvivesALaterRunThatCannotBeMade() {
    InputException gone = new InputException("the server is gone");
    assertThatThrownBy(() -> verdicts.endEarly(gone)).isSameAs(gone);
    addDoubleGrant(null);
    verdicts.endEarly(gone);
    assertThat(verdicts()).containsExactly(Verdict.VIOLATED, Verdict.UNKNOWN);
  }

  @Test
  void anErrorThatEndsTheTestFailsAssertNotViolated() {
    addDoubleGrant(null);
    verdicts.endEarly(new IllegalStateException("my hook broke"));
    Outcome outcome =
        verdicts.outcome(
            new Outcome.Conditions("a", "a", "none", "b", TestMethod.SEARCH), Set.of());
    Report report = new ReportWriter(null, List.of(), "a").write(outcome, false);
    assertThatThrownBy(() -> report.assertNotViolated("fencing"))
        .hasMessageContaining("my hook broke");
  }

  @Test
  void anIncompleteRunViolatesNoPropertyThatTheRestCouldHaveMet() {
    Property eventually =
        new Property() {
          @Override
          public String name() {
            return "eventually";
          }

          @Override
          public Finding check(Analysis analysis) {
            return Finding.violated(
                new Violation(name(), "it never came", new Witness.Events(List.of(0))));
          }
        };
    Run run =
        new Run(
            History.of(List.of(Event.of("P0", EventType.LOCAL).build())),
            null,
            RunDoubt.incomplete("a node died"));
    assertThat(JudgedRun.of(run, List.of(eventually), 1L).result().verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }
}
