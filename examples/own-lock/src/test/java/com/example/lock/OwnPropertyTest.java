package com.example.lock;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.histories.History;
import java.util.Comparator;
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
      Operation first =
          analysis.operations().stream()
              .filter(Operation::isOk)
              .min(Comparator.comparingInt(Operation::end))
              .orElse(null);
      if (first != null && history.time(first.end()) - history.time(first.invoke()) > 100_000_000) {
        Witness witness = new Witness.Events(List.of(first.invoke(), first.end()));
        return Finding.violated(new Violation(name(), "the first grant took over 100 ms", witness));
      }
      return Finding.holds();
    }
  }

  @Test
  void onlyALossMakesTheFirstClientWaitLong() {
    Beforehand.test(FixedTicketLock.class).property(new Prompt()).assertHolds();
    Beforehand.test(FixedTicketLock.class)
        .property(new Prompt())
        .faults("loss")
        .assertViolates("prompt");
  }
}
