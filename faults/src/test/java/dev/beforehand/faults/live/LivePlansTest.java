package dev.beforehand.faults.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LivePlansTest {
  private static final Duration LONGEST = Duration.ofSeconds(5);

  @Test
  void everyPlanCutsEachNodeOffForLongEnoughToElectAnother() {
    for (int nodes = 1; nodes <= 7; nodes++) {
      LivePlans plans = new LivePlans(nodes, Set.of(FaultKind.PARTITION), 1, LONGEST);
      assertThat(plans.betweenNodes(nodes))
          .isEqualTo(plans.betweenNodes(nodes))
          .filteredOn(fault -> fault.durationNanos() == LONGEST.toNanos())
          .flatExtracting(Fault::group)
          .containsAll(IntStream.range(0, nodes).boxed().toList());
    }
  }

  @Test
  void serversRestartAndClientsAreCutOffFromThem() {
    Set<FaultKind> kinds = Set.of(FaultKind.RESTART, FaultKind.PAUSE, FaultKind.LOSS);
    for (long seed = 0; seed < 200; seed++) {
      List<Fault> plan = new LivePlans(3, kinds, 1, LONGEST).betweenClientsAndServers(2, seed);
      assertThat(of(plan, FaultKind.RESTART)).isNotEmpty().allMatch(fault -> fault.process() < 2);
      assertThat(of(plan, FaultKind.PAUSE)).allMatch(fault -> fault.process() >= 2);
      assertThat(of(plan, FaultKind.PAUSE).get(0).durationNanos())
          .isGreaterThanOrEqualTo(LONGEST.toNanos() / 2);
      for (Fault loss : of(plan, FaultKind.LOSS)) {
        assertThat(List.of(2, 3, 4))
            .anyMatch(client -> loss.covers(0, client) || loss.covers(1, client));
        assertThat(loss.covers(0, 1) || loss.covers(2, 3) || loss.covers(3, 4)).isFalse();
      }
    }
  }

  private static List<Fault> of(List<Fault> plan, FaultKind kind) {
    return plan.stream().filter(fault -> fault.kind() == kind).toList();
  }
}
