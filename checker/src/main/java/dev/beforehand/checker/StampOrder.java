package dev.beforehand.checker;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a global clock promises. */
final class StampOrder implements Property {
  @Override
  public String name() {
    return "stamp-order";
  }

  @Override
  public String description() {
    return "A global clock's stamps are distinct, and one asked for after another returned is larger";
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Map<@Nullable String, List<RisingNumbers.Issued>> byClock = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      if (call.isOk() && call.f().equals(Event.STAMP)) {
        if (!(history.value(call.end()) instanceof Long stamp)) {
          throw history.badInput(call.end(), "the \"value\" of a stamp must be an integer");
        }
        byClock
            .computeIfAbsent(call.key(), key -> new ArrayList<>())
            .add(new RisingNumbers.Issued(call, stamp));
      }
    }
    if (byClock.isEmpty()) {
      return Finding.unknown("no \"" + Event.STAMP + "\" operation returned");
    }
    Tally tally = new Tally();
    byClock.values().forEach(new RisingNumbers(analysis, name(), "stamp", tally)::check);
    return tally.finding();
  }
}
