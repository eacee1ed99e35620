package dev.beforehand.harness.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.workloads.catalog.WorkloadCatalog;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The known answers of the reference broadcasts, and of services for sets and counters. */
class ConvergingServicesTest {

  private static Experiment test(String protocol) {
    return Beforehand.test(protocol).reportTo(null);
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "vector-broadcast, reorder duplicate partition, ''",
    "vector-broadcast, loss, delivery",
    "vector-broadcast, restart, causal-order delivery",
    "lamport-broadcast, delay pause, ''",
    "lamport-broadcast, reorder, total-order",
    "lamport-broadcast, crash, delivery"
  })
  void aReferenceProtocolLosesWhatItForetells(String protocol, String faults, String lost) {
    Outcome outcome = test(protocol).faults(faults.split(" ")).runs(100).shrink(false).search();
    assertThat(outcome.failures().stream().map(Failure::property).collect(Collectors.joining(" ")))
        .isEqualTo(lost);
    assertThat(outcome.findings().values())
        .extracting(Finding::verdict)
        .doesNotContain(Verdict.UNKNOWN);
    assertThat(outcome.hasUnexpectedFailure()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "vector-broadcast, senderOnly, causal-order",
    "lamport-broadcast, quorum, total-order"
  })
  void aSearchFindsThePlantedBug(String protocol, String bug, String property) {
    test(protocol).set(bug, true).properties(property).shrink(false).assertViolates(property);
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "vector-broadcast, senderOnly, causal-order",
    "lamport-broadcast, quorum, total-order"
  })
  void soDoesTheModelChecker(String protocol, String bug, String property) {
    Report report =
        test(protocol)
            .set(bug, true)
            .properties(property)
            .nodes(3)
            .requests(2)
            .explore(new Exploration().budget(0));
    assertThat(report.verdict(property)).as(report.toString()).isEqualTo(Verdict.VIOLATED);
  }

  /** Each process tells the others of each add, once. */
  public static final class Replicas implements Service<List<Long>, Replicas.Added> {

    public record Added(long value) {}

    private final String workload;

    public Replicas(Parameters parameters) {
      workload = parameters.text("workload", "g-set");
    }

    @Override
    public Traits traits() {
      return Traits.of(WorkloadCatalog.find(workload).orElseThrow().workload()).withoutClock();
    }

    @Override
    public List<Long> initial(Context<Added> context) {
      return List.of();
    }

    @Override
    public List<Long> onCall(List<Long> added, Request request, Context<Added> context) {
      if (request.argument() instanceof Long value) {
        context.broadcast(new Added(value));
        context.ok(request, null);
        return with(added, value);
      }
      context.ok(
          request,
          workload.equals("g-set") ? added : (Object) added.stream().mapToLong(any -> any).sum());
      return added;
    }

    @Override
    public List<Long> onMessage(
        List<Long> added, Received<Added> received, Context<Added> context) {
      return with(added, received.message().value);
    }

    private static List<Long> with(List<Long> added, long value) {
      return Stream.concat(added.stream(), Stream.of(value)).sorted().toList();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "g-set, duplicate, no-lost-element, HOLDS",
    "g-set, loss, no-lost-element, VIOLATED",
    "pn-counter, reorder, final-sum, HOLDS",
    "g-counter, duplicate, final-sum, VIOLATED",
    "counter, none, counter-bounds, VIOLATED"
  })
  void aSearchAndTheModelCheckerAgree(
      String workload, String fault, String property, Verdict verdict) {
    Experiment replicas =
        Beforehand.test(Replicas.class)
            .reportTo(null)
            .set("workload", workload)
            .faults(fault)
            .nodes(2);
    assertThat(replicas.runs(60).shrink(false).run().verdict(property)).isEqualTo(verdict);
    assertThat(replicas.requests(1).explore(new Exploration().budget(0)).verdict(property))
        .isEqualTo(verdict);
  }
}
