package dev.beforehand.checker.clocks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The property {@code stamp-order}: a global clock never gives one stamp twice, and a stamp that is
 * asked for after another was returned is larger.
 */
public final class StampOrder extends BuiltInProperty {
  public StampOrder() {
    super(
        "stamp-order",
        "A global clock's stamps are distinct, and one asked for after another returned is larger",
        Event.STAMP);
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return analysis.operations().stream().anyMatch(call -> call.f().equals(Event.STAMP));
  }

  @Override
  public boolean readsMessages(boolean timed) {
    return false;
  }

  @Override
  public Finding check(Analysis analysis) {
    Map<@Nullable String, List<Operation>> byClock = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      if (call.isOk() && call.f().equals(Event.STAMP)) {
        byClock.computeIfAbsent(call.key(), key -> new ArrayList<>()).add(call);
      }
    }
    if (byClock.isEmpty()) {
      return Finding.untested("no \"" + Event.STAMP + "\" operation returned");
    }
    return MonotonicNumbers.ofValues(analysis, name(), "stamp", byClock.values());
  }
}
