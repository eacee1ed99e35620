package dev.beforehand.checker.clocks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a global clock promises. */
public final class StampOrder extends BuiltInProperty {
  public StampOrder() {
    super(
        "stamp-order",
        "A global clock's stamps are distinct, and one asked for after another returned is larger");
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Map<@Nullable String, List<MonotonicNumbers.ReturnedNumber>> byClock = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      if (call.isOk() && call.f().equals(Event.STAMP)) {
        if (!(history.value(call.end()) instanceof Long stamp)) {
          throw history.badInput(call.end(), "the \"value\" of a stamp must be an integer");
        }
        byClock
            .computeIfAbsent(call.key(), key -> new ArrayList<>())
            .add(new MonotonicNumbers.ReturnedNumber(call, stamp));
      }
    }
    if (byClock.isEmpty()) {
      return Finding.unknown("no \"" + Event.STAMP + "\" operation returned");
    }
    FindingBuilder findings = new FindingBuilder();
    byClock.values().forEach(new MonotonicNumbers(analysis, name(), "stamp", findings)::check);
    return findings.build();
  }
}
