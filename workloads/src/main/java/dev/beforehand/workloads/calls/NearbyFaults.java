package dev.beforehand.workloads.calls;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.Comparator;
import java.util.List;

/**
 * Names the fault under which a violation began: one that was on at its first event, or else the
 * next one after that.
 *
 * @param events the violation's events, the one at which it began first
 */
record NearbyFaults(History history, List<Integer> events) {

  private static final int MAX_NAMED = 2;

  /** A clause that begins with a semicolon, or nothing if no fault was on at that time or later. */
  String clause() {
    int first = events.get(0);
    List<String> on =
        history.faults().stream()
            .filter(fault -> hasBegun(fault, first) && !hasEnded(fault, first))
            .sorted(Comparator.comparing(this::strikesWitness).reversed())
            .map(fault -> fault.fault().detail())
            .distinct()
            .limit(MAX_NAMED)
            .toList();
    if (!on.isEmpty()) {
      return "; at that time " + String.join(", and ", on);
    }
    return history.faults().stream()
        .filter(fault -> !hasBegun(fault, first))
        .max(Comparator.comparing(this::strikesWitness))
        .map(fault -> "; after that " + fault.fault().detail())
        .orElse("");
  }

  private boolean hasBegun(History.PlacedFault placed, int event) {
    Long time = placed.fault().time();
    return (time != null && history.time(event) != History.ABSENT)
        ? time < history.time(event)
        : placed.position() <= event;
  }

  /** A crash lasts, and so does what a nemesis never heals. */
  private boolean hasEnded(History.PlacedFault placed, int event) {
    Long until = placed.fault().until();
    if (until != null && history.time(event) != History.ABSENT) {
      return until < history.time(event);
    }
    return placed.healed() == History.NONE
        ? placed.fault().message() != null
        : placed.healed() <= event;
  }

  /** Whether the fault names the process or node of the violation's last event. */
  private boolean strikesWitness(History.PlacedFault placed) {
    int last = events.get(events.size() - 1);
    Object place = history.extra(last).getOrDefault(Event.NODE, history.processName(last));
    return placed.fault().targets().contains(String.valueOf(place));
  }
}
