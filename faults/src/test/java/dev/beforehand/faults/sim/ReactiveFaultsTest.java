package dev.beforehand.faults.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ReactiveFaults;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.run.Run;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.registers.MajorityRegister;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ReactiveFaultsTest {
  private static final StepFunction REGISTER =
      new StepFunction(
          new MajorityRegister(new Parameters(Map.of("keys", "3"))), new LamportClock(), 3);

  @Provide
  Arbitrary<Set<FaultKind>> kinds() {
    return Arbitraries.subsetOf(ReactiveFaults.KINDS).ofMinSize(1);
  }

  private static Run run(int nodes, Set<FaultKind> kinds, long seed) {
    Scenario calm = new ScenarioGenerator(nodes, 30, Set.of(), 1).generate(seed);
    ReactiveFaults faults =
        new ReactiveFaults(kinds.stream().sorted().toList(), 50 * Durations.MILLISECOND, 300, true);
    return new Simulator(REGISTER)
        .run(
            new Scenario(
                nodes, calm.load(), calm.latency(), List.of(), seed, calm.bias(), 1, faults),
            Header.NONE);
  }

  private static List<AppliedFault> faults(Run run) {
    return run.history().faults().stream().map(History.PlacedFault::fault).toList();
  }

  @Property(tries = 80, seed = "1")
  void onlyTheKindsThatWereAskedForStrikeAndTheRunReplays(
      @ForAll("kinds") Set<FaultKind> kinds, @ForAll long seed) {
    Run run = run(3, kinds, seed);
    assertThat(faults(run).stream().map(AppliedFault::kind))
        .isSubsetOf(kinds.stream().map(FaultKind::toString).toList());
    assertThat(run.history().ending().state()).isEqualTo(Ending.State.SETTLED);
    assertThat(run(3, kinds, seed).schedule()).isEqualTo(run.schedule());
    Run replayed =
        new ScheduleReplayer(REGISTER, Header.NONE, SimulationMode.FAST).run(run.schedule());
    assertThat(replayed.history().events()).isEqualTo(run.history().events());
    assertThat(faults(replayed)).isEqualTo(faults(run));
  }

  @Test
  void aPausedProcessTakesNoStepForAsLongAsTheHistorySays() {
    Run run = run(3, Set.of(FaultKind.PAUSE), 1);
    assertThat(faults(run)).hasSizeGreaterThan(3).anyMatch(pause -> pause.until() > pause.time());
    for (AppliedFault pause : faults(run)) {
      assertThat(run.history().events())
          .filteredOn(event -> pause.targets().contains(event.process()))
          .noneMatch(event -> pause.time() < event.time() && event.time() < pause.until());
    }
  }

  @Test
  void twoOfFiveServersAreCutOffTogether() {
    assertThat(
            LongStream.range(0, 10)
                .mapToObj(seed -> run(5, Set.of(FaultKind.PARTITION), seed))
                .flatMap(run -> faults(run).stream()))
        .anyMatch(cut -> cut.detail().matches("messages between \\{P\\d, P\\d} and the others .*"));
  }

  @Property(tries = 10, seed = "1")
  void eachClientReadsEveryKeyAtTheEnd(@ForAll long seed) {
    List<Event> calls =
        run(3, Set.of(FaultKind.PARTITION), seed).history().events().stream()
            .filter(event -> event.type() == EventType.INVOKE)
            .toList();
    for (String client : List.of("P0", "P1", "P2")) {
      List<String> own =
          calls.stream()
              .filter(call -> call.process().equals(client))
              .map(call -> call.f() + " " + call.key())
              .toList();
      assertThat(own.subList(own.size() - 3, own.size()))
          .containsExactlyInAnyOrder("read x", "read y", "read z");
    }
  }
}
