package dev.beforehand.examples.jgroups;

import dev.beforehand.faults.Fault;
import dev.beforehand.harness.Beforehand;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JGroupsRegisterTest {

  @Test
  void readsThroughTheLogHoldWhileAMemberIsCutOff() {
    Fault cut = Fault.partition(Duration.ofMillis(2300), Duration.ofSeconds(3), List.of(0));
    Beforehand.test(JGroupsRegister.class)
        .set("logged-reads", "true")
        .plan(List.of(cut))
        .runs(12)
        .assertHolds();
  }
}
