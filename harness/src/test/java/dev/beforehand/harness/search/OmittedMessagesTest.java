package dev.beforehand.harness.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A search may leave messages out of a run only where that changes nothing that it reports. */
class OmittedMessagesTest {

  @ParameterizedTest
  @ValueSource(strings = {"lease", "abd", "timestamp-oracle", "state-machine", "central"})
  void aRunHasTheSameVerdictsAndCoverageWithoutItsMessages(String protocol) {
    ProtocolUnderTest subject =
        ProtocolUnderTest.load(protocol, "lamport", Map.of(), new UserClassLoader(List.of()));
    Header header = subject.header(List.of(), null);
    PropertySelection usual = PropertySelection.ofWorkload(subject.traits(), Map.of());
    List<Property> ofCalls =
        usual.all().stream().filter(any -> !any.readsMessages(header.timed())).toList();
    TestTarget target =
        new TestTarget(
            subject, new PropertySelection(ofCalls, usual.optional()), Duration.ofSeconds(10));
    int nodes = subject.traits().processes(3);
    SearchSpace space =
        new SearchSpace(
            subject,
            new SearchSpace.Settings(nodes, null, FaultKind.simulated(), null, 2, true),
            target.handlerLimit());
    Simulator simulator = new Simulator(subject.step(nodes));
    Set<Verdict> seen = new HashSet<>();
    for (long seed = 0; seed < 60; seed++) {
      Scenario scenario = space.scenario(seed);
      JudgedRun whole = target.judge(simulator.run(scenario, header), seed);
      JudgedRun brief =
          target.judge(simulator.run(scenario, header, SimulationMode.WITHOUT_MESSAGES), seed);
      RunSummary expected = RunSummary.of(whole, List.of());
      RunSummary actual = RunSummary.of(brief, List.of());
      assertThat(brief.run().history().events()).noneMatch(event -> event.type() == EventType.SEND);
      assertThat(actual.verdicts()).as("seed %d", seed).isEqualTo(expected.verdicts());
      assertThat(actual.coverage()).as("seed %d", seed).isEqualTo(expected.coverage());
      expected.findings().values().forEach(finding -> seen.add(finding.verdict()));
    }
    assertThat(seen).contains(Verdict.HOLDS, Verdict.VIOLATED);
  }

  @Test
  void theRunsThatAreReportedHaveTheirMessages() {
    Outcome passed = Beforehand.test("abd").runs(20).search();
    assertThat(passed.lastRun().history().events())
        .anyMatch(event -> event.type() == EventType.SEND);
    Outcome failed =
        Beforehand.test("lease")
            .faults("pause")
            .properties(List.of(Checker.EXCLUSION))
            .shrink(false)
            .search();
    assertThat(failed.failures().get(0).result().history().events())
        .anyMatch(event -> event.type() == EventType.SEND);
  }

  @Test
  void aSeedsScenarioDoesNotRestOnTheSeedsBeforeIt() {
    ProtocolUnderTest subject =
        ProtocolUnderTest.load("lease", "lamport", Map.of(), new UserClassLoader(List.of()));
    SearchSpace space =
        new SearchSpace(
            subject,
            new SearchSpace.Settings(
                3, null, Set.of(FaultKind.DELAY, FaultKind.CRASH), null, 1, true),
            Duration.ofSeconds(10));
    List<Scenario> inOrder = LongStream.range(0, 48).mapToObj(space::scenario).toList();
    assertThat(inOrder).doesNotHaveDuplicates();
    for (int step = 0; step < 48; step++) {
      int seed = step * 13 % 48;
      assertThat(space.scenario(seed)).isEqualTo(inOrder.get(seed));
    }
  }
}
