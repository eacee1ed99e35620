package dev.beforehand.checker.readings;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a history of transactions as if each register had started with a value of its own. */
final class InitialRegisters {
  private InitialRegisters() {}

  /** With nil for the first value that was read of each register and that nobody writes. */
  static Optional<History> asNil(History history) {
    Set<List<?>> written = steps(history, EventType.INVOKE, "w|write").collect(Collectors.toSet());
    Map<Object, List<?>> initial = new HashMap<>();
    steps(history, EventType.OK, "r|read")
        .filter(read -> !written.contains(read))
        .forEach(read -> initial.putIfAbsent(read.get(0), read));
    initial.values().removeIf(read -> read.get(1) == null);
    Map<Integer, Object> values = new HashMap<>();
    for (int id = 0; id < history.size() && !initial.isEmpty(); id++) {
      if (history.value(id) instanceof List<?> steps) {
        values.put(id, steps.stream().map(step -> swapped(step, initial)).toList());
      }
    }
    return HistoryRewrites.withValues(history, values);
  }

  /** The register and the value of each step of these names in the transactions of this type. */
  private static Stream<List<?>> steps(History history, EventType type, String names) {
    return IntStream.range(0, history.size())
        .filter(id -> history.type(id) == type && "txn".equalsIgnoreCase(history.f(id)))
        .boxed()
        .flatMap(id -> history.value(id) instanceof List<?> steps ? steps.stream() : Stream.of())
        .<List<?>>map(step -> step instanceof List<?> parts ? parts : List.of())
        .filter(parts -> parts.size() == 3 && String.valueOf(parts.get(0)).matches("(?i)" + names))
        .map(parts -> parts.subList(1, 3));
  }

  /** Nil and the initial value change places, so that a real read of nil stays a fault. */
  private static Object swapped(Object step, Map<Object, List<?>> initial) {
    if (step instanceof List<?> parts && parts.size() == 3) {
      List<?> first = initial.get(parts.get(1));
      if (first != null && (parts.get(2) == null || parts.get(2).equals(first.get(1)))) {
        return Arrays.asList(
            parts.get(0), parts.get(1), parts.get(2) == null ? first.get(1) : null);
      }
    }
    return step;
  }
}
