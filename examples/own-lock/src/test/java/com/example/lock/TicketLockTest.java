package com.example.lock;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Report;
import org.junit.jupiter.api.Test;

class TicketLockTest {
  @Test
  void aLongHoldLetsTwoClientsIn() {
    Report report = Beforehand.test(TicketLock.class).nodes(3).assertViolates("exclusion");
    System.out.println(report);
  }

  @Test
  void aSlowNetworkDoesSoToo() {
    Beforehand.test(TicketLock.class).nodes(3).faults("delay").assertViolates("exclusion");
  }

  @Test
  void theModelCheckerFindsItWithNoBoundsGiven() {
    Beforehand.test(TicketLock.class)
        .faults("delay")
        .properties("exclusion")
        .explore()
        .assertViolates("exclusion");
  }

  @Test
  void theFixHoldsOnABadNetwork() {
    Beforehand.test(FixedTicketLock.class)
        .nodes(3)
        .faults("delay", "pause", "partition", "reorder", "loss", "duplicate")
        .assertHolds();
  }

  @Test
  void aCrashStillStopsEveryone() {
    Beforehand.test(FixedTicketLock.class).faults("crash").assertViolates("progress");
  }
}
