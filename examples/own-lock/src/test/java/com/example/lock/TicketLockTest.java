package com.example.lock;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Report;
import org.junit.jupiter.api.Test;

class TicketLockTest {
  @Test
  void itWorksOnAHealthyNetwork() {
    Beforehand.test(TicketLock.class).nodes(3).assertHolds();
  }

  @Test
  void aSlowNetworkLetsTwoClientsIn() {
    Report report =
        Beforehand.test(TicketLock.class).nodes(3).faults("delay").assertViolates("exclusion");
    System.out.println(report);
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
