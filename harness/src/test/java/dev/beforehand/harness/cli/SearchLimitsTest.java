package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Shard;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SearchLimitsTest {
  @AfterEach
  void clearProperties() {
    System.clearProperty("beforehand.seed");
    System.clearProperty("beforehand.maxTime");
  }

  private static Experiment lamport() {
    return Beforehand.test("lamport").faults("delay").reportTo(null);
  }

  @Test
  void aTimedSearchIsTheSearchOfTheSeedsThatItNames() {
    Outcome timed = lamport().seed(7).threads(3).maxTime(Duration.ofMillis(200)).search();
    assertThat(timed.stats()).containsEntry("firstSeed", 7L);
    Outcome counted = lamport().seed(7).runs(timed.stats().get("lastSeed") - 6).search();
    assertThat(timed.coverage()).isEqualTo(counted.coverage());
    assertThat(timed.history().orElseThrow().events())
        .isEqualTo(counted.history().orElseThrow().events());
  }

  @Test
  void whicheverLimitComesFirstEndsTheSearch() {
    assertThat(run("run --protocol lamport --max-time 8h --runs 5").out())
        .contains("Covered: seeds 1 to 5\n");
    assertThat(run("run --protocol lamport --max-time 1ns").out())
        .contains("Covered: seeds 1 to 1\n");
    assertThat(run("run --protocol lamport --max-time 0").err()).contains("must be above 0");
  }

  @Test
  void eachCellOfAMatrixGetsARunHoweverShortTheTime() {
    assertThat(run("matrix --protocol lamport --faults none,delay --max-time 1ns --json").lines())
        .extracting(cell -> cell.get("stats"))
        .extracting(stats -> stats.get("lastSeed"))
        .extracting(JsonNode::asLong)
        .containsExactly(1L, 1L);
  }

  private static Cli run(String command) {
    return Cli.run((Object[]) (command + " --no-report").split(" "));
  }

  @Test
  void timedShardsShareNoSeed() {
    Outcome second = lamport().shard(new Shard(2, 3)).maxTime(Duration.ofNanos(1)).search();
    assertThat(second.stats()).containsEntry("firstSeed", 1_000_000_000_001L);
  }

  @Test
  void systemPropertiesOverrideWhatATestSays() {
    System.setProperty("beforehand.seed", "900");
    assertThat(lamport().seed(5).runs(2).search().conditions().setup())
        .endsWith("seeds 900 to 901");
    System.setProperty("beforehand.maxTime", "1ns");
    assertThat(lamport().runs(50).search().stats()).containsEntry("lastSeed", 900L);
    System.setProperty("beforehand.seed", "new");
    assertThatThrownBy(lamport()::search)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("beforehand.seed: 'new'");
  }

  @Test
  void onlyAProtocolWithDeepStatesGetsMoreRunsByDefault() {
    assertThat(lamport().plannedRuns()).isEqualTo(Experiment.DEFAULT_RUNS);
    Experiment register = Beforehand.test("abd");
    assertThat(register.plannedRuns()).isEqualTo(Experiment.DEFAULT_RUNS);
    assertThat(register.faults("partition").plannedRuns())
        .isGreaterThan(2 * Experiment.DEFAULT_RUNS);
    assertThat(register.quick().plannedRuns()).isLessThanOrEqualTo(Experiment.DEFAULT_RUNS);
  }
}
