package dev.beforehand.harness.output;

import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.harness.Failure;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells whether a simulated run that records no fault still has messages that no healthy link is so
 * slow with. Shrinking and the model checker give steps new times, and record no delay for that.
 */
final class SlowMessages {
  private SlowMessages() {}

  /** Whether there are any, and they took the place of a fault or let a timer run out. */
  static boolean matterIn(Failure failure) {
    History history = failure.history();
    History unshrunk = failure.unshrunk();
    return failure.replayFile() != null
        && history.faults().isEmpty()
        && ((unshrunk != null && !unshrunk.faults().isEmpty())
            || history.events().stream()
                .anyMatch(event -> event.type() == EventType.LOCAL && event.f() != null))
        && occurIn(history);
  }

  private static boolean occurIn(History history) {
    // For each message and receiver that it has yet to reach, the latest that it may arrive.
    Map<List<Object>, Long> due = new HashMap<>();
    long now = 0;
    for (int i = 0; i < history.size(); i++) {
      Event event = history.event(i);
      now = history.time(i);
      String id = String.valueOf(event.message());
      for (String to : history.to(i)) {
        due.put(
            List.of(id, to),
            now + (to.equals(event.process()) ? 0 : ScenarioGenerator.MAX_LATENCY_NANOS));
      }
      Long latest =
          event.type() == EventType.RECEIVE ? due.remove(List.of(id, event.process())) : null;
      if (latest != null && latest < now) {
        return true;
      }
    }
    long end = now;
    return due.values().stream().anyMatch(latest -> latest < end);
  }
}
