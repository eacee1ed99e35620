package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a history of transactions as if each register had started with a value of its own. */
final class InitialRegisters {
  private static final Set<String> READS = Set.of("r", Event.READ);

  private record RegisterValue(String register, @Nullable Object value) {}

  private InitialRegisters() {}

  /**
   * The history with nil in place of each register's likely initial value: the first that was read
   * of it and that nobody writes. Empty if there is no such value.
   */
  static Optional<History> asNil(Analysis analysis) {
    History history = analysis.history();
    List<Operation> transactions =
        analysis.operations().stream().filter(call -> call.f().equals("txn")).toList();
    Set<RegisterValue> written = new HashSet<>();
    for (Operation call : transactions) {
      written.addAll(steps(history.value(call.invoke()), false));
    }
    Map<String, RegisterValue> initial = new HashMap<>();
    transactions.stream()
        .filter(Operation::isOk)
        .flatMap(call -> steps(history.value(call.end()), true).stream())
        .filter(read -> !written.contains(read))
        .forEach(read -> initial.putIfAbsent(read.register, read));
    initial.values().removeIf(read -> read.value == null);
    return initial.isEmpty()
        ? Optional.empty()
        : Optional.of(history.rewritten(id -> withNils(history.event(id), initial)));
  }

  private static List<RegisterValue> steps(@Nullable Object txn, boolean reads) {
    return txn instanceof List<?> steps
        ? steps.stream()
            .map(step -> step instanceof List<?> parts ? parts : List.of())
            .filter(parts -> parts.size() == 3 && isRead(parts) == reads)
            .map(parts -> new RegisterValue(String.valueOf(parts.get(1)), parts.get(2)))
            .toList()
        : List.of();
  }

  private static boolean isRead(List<?> step) {
    return READS.stream().anyMatch(String.valueOf(step.get(0))::equalsIgnoreCase);
  }

  private static Event withNils(Event event, Map<String, RegisterValue> initial) {
    if (!(event.value() instanceof List<?> steps)) {
      return event;
    }
    Object swapped = steps.stream().map(step -> withNil(step, initial)).toList();
    return event.copy(event.process(), event.type()).value(swapped).build();
  }

  /** Nil and the initial value change places, so that a real read of nil stays a fault. */
  private static @Nullable Object withNil(
      @Nullable Object step, Map<String, RegisterValue> initial) {
    if (step instanceof List<?> parts && parts.size() == 3) {
      RegisterValue first = initial.get(String.valueOf(parts.get(1)));
      if (first != null && (parts.get(2) == null || parts.get(2).equals(first.value))) {
        return Arrays.asList(parts.get(0), parts.get(1), parts.get(2) == null ? first.value : null);
      }
    }
    return step;
  }
}
