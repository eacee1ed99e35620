package dev.beforehand.examples.jgroups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report.FailureFiles;
import org.junit.jupiter.api.Test;

class JGroupsRegisterTest {

  @Test
  void aReadOnALeaderThatIsCutOffReturnsAWriteThatIsThenLost() {
    Experiment experiment = Beforehand.test(JGroupsRegister.class);
    FailureFiles found =
        experiment.faults("partition").assertViolates("linearizable").files().get(0);
    FailureFiles replayed = experiment.replay(found.replay()).files().get(0);
    assertThat(replayed.failure().history().events()).isEqualTo(found.failure().history().events());
  }

  /** With plain reads, about one in ten of these runs fails. */
  @Test
  void readsThroughTheLogHold() {
    Beforehand.test(JGroupsRegister.class)
        .set("logged-reads", "true")
        .faults("partition")
        .runs(100)
        .assertHolds();
  }
}
