package dev.beforehand.checker.readings;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds vector stamps that were written as arrays, which the format takes for hybrid stamps. */
final class ArrayVectors {
  private ArrayVectors() {}

  /**
   * The history with vectors in place of its arrays, if they look like that: without a receipt,
   * each process changes only one place, which is its own and which it counts from 0 or 1.
   */
  static Optional<History> asVectors(History history) {
    if (history.stampKind().filter(Stamp.Hybrid.class::equals).isEmpty()) {
      return Optional.empty();
    }
    Map<Integer, long[]> latest = new HashMap<>();
    Map<Integer, Integer> places = new HashMap<>();
    boolean[] received = new boolean[history.processes().size()];
    int length = 0;
    for (int event = 0; event < history.size(); event++) {
      int process = history.process(event);
      received[process] |=
          history.type(event) == EventType.RECEIVE || history.type(event).isCrashOrRestart();
      if (!(history.stamp(event) instanceof Stamp.Hybrid stamp)) {
        continue;
      }
      if (stamp.size() < 2 || (length != 0 && length != stamp.size())) {
        return Optional.empty();
      }
      length = stamp.size();
      long[] before = latest.put(process, stamp.parts());
      for (int place = 0; place < length && !received[process]; place++) {
        if (stamp.part(place) != (before == null ? 0 : before[place])
            && ((before == null && stamp.part(place) != 1)
                || places.merge(process, place, (old, now) -> old) != place)) {
          return Optional.empty();
        }
      }
      received[process] = false;
    }
    if (places.isEmpty()
        || length < latest.size()
        || places.values().stream().distinct().count() < places.size()) {
      return Optional.empty();
    }
    List<String> names = names(history, length, places, List.copyOf(latest.keySet()));
    return Optional.of(history.rewritten(id -> withVector(history.event(id), names)));
  }

  /** The process of each place. Those that only receive take the free places in order of name. */
  private static List<String> names(
      History history, int length, Map<Integer, Integer> places, List<Integer> stamping) {
    List<String> names =
        new ArrayList<>(IntStream.range(0, length).mapToObj(place -> "place " + place).toList());
    places.forEach((process, place) -> names.set(place, history.processes().get(process)));
    int[] free = IntStream.range(0, length).filter(place -> !places.containsValue(place)).toArray();
    List<String> unplaced =
        stamping.stream()
            .filter(process -> !places.containsKey(process))
            .map(history.processes()::get)
            .sorted()
            .toList();
    for (int i = 0; i < unplaced.size(); i++) {
      names.set(free[i], unplaced.get(i));
    }
    return names;
  }

  private static Event withVector(Event event, List<String> names) {
    if (!(event.clock() instanceof Stamp.Hybrid stamp)) {
      return event;
    }
    Map<String, Long> entries = new HashMap<>();
    IntStream.range(0, names.size()).forEach(i -> entries.put(names.get(i), stamp.part(i)));
    return event.copy(event.process(), event.type()).clock(Stamp.Vector.of(entries)).build();
  }
}
