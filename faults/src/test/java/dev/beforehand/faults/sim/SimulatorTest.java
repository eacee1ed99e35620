package dev.beforehand.faults.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.run.Run;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulatorTest {
  private static final StepFunction LAMPORT =
      new StepFunction(new LamportMutex(), new LamportClock(), 3);
  private static final Simulator SIMULATOR = new Simulator(LAMPORT);

  @Provide
  Arbitrary<Set<FaultKind>> kinds() {
    return Arbitraries.subsetOf(FaultKind.simulated());
  }

  private static Run run(int nodes, Set<FaultKind> kinds, long seed) {
    return SIMULATOR.run(new ScenarioGenerator(nodes, 3, kinds, 1).generate(seed), Header.NONE);
  }

  private static List<AppliedFault> faults(History history, FaultKind kind) {
    return history.faults().stream()
        .map(History.PlacedFault::fault)
        .filter(f -> f.kind().equals(kind.toString()))
        .toList();
  }

  @Property(seed = "7", tries = 200)
  void aScheduleReplaysToTheSameBytes(
      @ForAll @IntRange(min = 2, max = 5) int nodes,
      @ForAll("kinds") Set<FaultKind> kinds,
      @ForAll long seed) {
    Run run = run(nodes, kinds, seed);
    Run again = new ScheduleReplayer(LAMPORT, Header.NONE, SimulationMode.FAST).run(run.schedule());
    assertThat(again.doubt()).isNull();
    assertThat(JsonHistoryWriter.toString(again.history()))
        .isEqualTo(JsonHistoryWriter.toString(run.history()));
    assertThat(run(nodes, kinds, seed).schedule()).isEqualTo(run.schedule());
  }

  /** Whatever a link does that a reliable FIFO one would not has a record, and nothing else has. */
  @Property(seed = "7", tries = 400)
  void linksMisbehaveExactlyAsRecorded(@ForAll("kinds") Set<FaultKind> asked, @ForAll long seed) {
    Set<FaultKind> kinds = new HashSet<>(asked);
    kinds.removeAll(Set.of(FaultKind.CRASH, FaultKind.RESTART));
    History history = run(3, kinds, seed).history();
    Map<List<String>, List<String>> inFlight = new HashMap<>();
    Map<FaultKind, Integer> seen = new EnumMap<>(FaultKind.class);
    for (int e = 0; e < history.size(); e++) {
      Event event = history.event(e);
      for (String to : event.to()) {
        inFlight
            .computeIfAbsent(List.of(event.process(), to), link -> new ArrayList<>())
            .add(event.message());
      }
      if (event.type() == EventType.RECEIVE) {
        List<String> link = List.of(history.processName(history.sendOf(e)), event.process());
        List<String> queue = inFlight.get(link);
        faults(history, FaultKind.LOSS).stream()
            .filter(f -> f.targets().equals(link))
            .forEach(f -> queue.remove(f.message()));
        int position = queue.indexOf(event.message());
        queue.remove(event.message());
        if (position != 0) {
          seen.merge(position < 0 ? FaultKind.DUPLICATE : FaultKind.REORDER, 1, Integer::sum);
        }
      }
    }
    faults(history, FaultKind.LOSS).forEach(f -> inFlight.get(f.targets()).remove(f.message()));
    assertThat(inFlight.values()).allMatch(List::isEmpty);
    for (FaultKind kind : List.of(FaultKind.DUPLICATE, FaultKind.REORDER)) {
      assertThat(faults(history, kind)).as("%s", kind).hasSize(seen.getOrDefault(kind, 0));
    }
    assertThat(history.faults())
        .allMatch(placed -> kinds.containsAll(FaultKind.parse(List.of(placed.fault().kind()))));
    assertThat(history.ending()).isEqualTo(Ending.SETTLED);
  }

  @Property(seed = "7", tries = 200)
  void aProcessTakesNoStepWhilePausedOrDown(@ForAll long seed) {
    History history =
        run(3, Set.of(FaultKind.PAUSE, FaultKind.CRASH, FaultKind.RESTART), seed).history();
    for (History.PlacedFault placed : history.faults()) {
      AppliedFault fault = placed.fault();
      long until = fault.until() == null ? Long.MAX_VALUE : fault.until();
      assertThat(history.events())
          .noneMatch(
              event ->
                  fault.targets().contains(event.process())
                      && !event.type().isCrashOrRestart()
                      && event.time() > fault.time()
                      && event.time() < until);
    }
  }

  @ParameterizedTest
  @EnumSource(
      names = {"BANDWIDTH", "RESET"},
      mode = EnumSource.Mode.EXCLUDE)
  void generatedFaultsLandWhileTheWorkloadRuns(FaultKind kind) {
    long struck =
        LongStream.range(0, 200)
            .filter(seed -> !faults(run(3, Set.of(kind), seed).history(), kind).isEmpty())
            .count();
    assertThat(struck).isGreaterThan(kind == FaultKind.REORDER ? 120 : 160);
  }

  @Test
  void aOneWayPartitionHoldsOneDirectionAndThenDeliversInOrder() {
    LoadSettings once =
        new LoadSettings(1, 2, DurationRange.exactly(0), DurationRange.exactly(1000), 0, 0);
    Fault partition = Fault.partition(Duration.ZERO, Duration.ofSeconds(1), 1, 0);
    History history =
        SIMULATOR
            .run(
                new Scenario(2, once, DurationRange.exactly(1000), List.of(partition), 1),
                Header.NONE)
            .history();
    List<Event> receipts =
        history.events().stream().filter(event -> event.type() == EventType.RECEIVE).toList();
    assertThat(receipts.get(0).process()).isEqualTo("P1");
    assertThat(receipts)
        .filteredOn(event -> event.process().equals("P0"))
        .allMatch(event -> event.time() >= Durations.SECOND);
  }

  @Test
  void aGrantCostsThreeMessagesForEachPeer() {
    LoadSettings quiet =
        new ScenarioGenerator(4, 5, Set.of(), 1).generate(1).load().withOnlyLockCalls();
    History history =
        SIMULATOR
            .run(new Scenario(4, quiet, new DurationRange(1000, 9000), List.of(), 1), Header.NONE)
            .history();
    int initialRelease = 3;
    assertThat(history.events())
        .filteredOn(event -> event.type() == EventType.RECEIVE)
        .hasSize(4 * 5 * 9 + initialRelease);
  }
}
