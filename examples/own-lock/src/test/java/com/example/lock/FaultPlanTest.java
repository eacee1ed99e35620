package com.example.lock;

import dev.beforehand.faults.Fault;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.jqwik.FaultPlans;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FaultPlanTest {
  @Provide
  Arbitrary<List<Fault>> plans() {
    return FaultPlans.of(3, "delay", "loss", "duplicate");
  }

  @Property(tries = 50, seed = "1")
  void noPlanBreaksTheFix(@ForAll("plans") List<Fault> plan) {
    Beforehand.test(FixedTicketLock.class).nodes(3).plan(plan).runs(10).run().assertNotViolated();
  }
}
