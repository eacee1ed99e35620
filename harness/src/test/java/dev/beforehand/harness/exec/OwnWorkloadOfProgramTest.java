package dev.beforehand.harness.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Report;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program under a workload of a user's own. */
class OwnWorkloadOfProgramTest {

  /** Swaps in 1, 2 and 3 by a call of this name, and reads at the end. */
  private record Swaps(String name) implements Workload<Long> {
    @Override
    public List<String> properties() {
      return List.of("progress");
    }

    @Override
    public Long newClient(int client, int clients) {
      return 1L;
    }

    @Override
    public List<Invocation> next(Long value) {
      return value > 3 ? List.of() : List.of(new Invocation(name, null, value));
    }

    @Override
    public Long after(Long value, Invocation call, EventType outcome, Object result) {
      return value + 1;
    }

    @Override
    public List<Invocation> finalCalls(Long value) {
      return List.of(Invocation.of("read"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"swap", "write"})
  void eachResultIsRecordedAsItWasGivenAndTheRunSettlesAfterTheFinalCall(String name) {
    Report report =
        ExecExperiment.of(PythonNodes.swap(), new Swaps(name))
            .nodes(1)
            .runs(1)
            .patience(Duration.ofSeconds(1))
            .reportTo(null)
            .run();
    History history = report.outcome().history().orElseThrow();
    assertThat(history.events())
        .filteredOn(event -> event.type() == EventType.OK)
        .extracting(Event::value)
        .containsExactly(null, 1L, 2L, 3L);
    assertThat(history.events())
        .filteredOn(event -> event.extra().containsKey(Event.FINAL))
        .extracting(Event::f)
        .containsExactly("read");
    assertThat(history.ending()).isEqualTo(Ending.SETTLED);
    assertThat(report.verdict("progress")).isEqualTo(Verdict.HOLDS);
  }
}
