package com.example.lock;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.histories.History;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnPropertyTest {
  static final class Prompt implements Property {
    @Override
    public String name() {
      return "prompt";
    }

    @Override
    public Finding check(Analysis analysis) {
      History history = analysis.history();
      for (Operation call : analysis.operations()) {
        if (call.isOk() && history.time(call.end()) - history.time(call.invoke()) > 100_000_000) {
          Witness witness = new Witness.Events(List.of(call.invoke(), call.end()));
          return Finding.violated(new Violation(name(), "a call took over 100 ms", witness));
        }
      }
      return Finding.holds();
    }
  }

  @Test
  void onlyALossMakesAClientWaitLong() {
    Beforehand.test(FixedTicketLock.class).property(new Prompt()).assertHolds();
    Beforehand.test(FixedTicketLock.class)
        .property(new Prompt())
        .faults("loss")
        .assertViolates("prompt");
  }
}
