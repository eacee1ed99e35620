package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.RecordedStates;
import dev.beforehand.reports.order.StateText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds clients' values in messages and states. A term or a round may equal a value by chance, so
 * only those fields count that never hold anything but what clients wrote or read, and no value
 * before a client has called with it.
 */
final class ValueFields {
  private record Field(String name, @Nullable Object value) {}

  private final History history;
  private final RecordedStates states;
  private final Set<Object> values = new HashSet<>();
  private final Set<String> otherNames = new HashSet<>();
  private final Map<String, List<Field>> byState = new HashMap<>();

  /** Learns the fields from these events. */
  ValueFields(DisplayOrder order, List<Integer> events) {
    history = order.history;
    states = new RecordedStates(order);
    Set<Object> notYetCalled = new HashSet<>();
    for (int event : events) {
      values.addAll(valuesOfCall(order, event));
      // Of events that begin in the middle of a history, the earlier calls are not known.
      if (history.type(event) == EventType.INVOKE && order.place(events.get(0)) == 0) {
        notYetCalled.addAll(valuesOfCall(order, event));
      }
    }
    for (int event : events) {
      notYetCalled.removeAll(valuesOfCall(order, event));
      Stream.concat(ofMessage(event), ofState(states.after(event)).stream())
          .filter(
              field ->
                  field.value != null
                      && (!values.contains(field.value) || notYetCalled.contains(field.value)))
          .forEach(field -> otherNames.add(field.name));
    }
  }

  /** The argument or result that the event has, if it is of a call, and any items of that. */
  private List<@Nullable Object> valuesOfCall(DisplayOrder order, int event) {
    List<@Nullable Object> all = new ArrayList<>();
    if (order.operation(event) != null) {
      Object value = PlainValues.plain(history.value(event));
      all.add(value);
      all.addAll(value instanceof List<?> items ? items : List.of());
    }
    return all;
  }

  /** What an update leaves behind: its argument, or the last part of that, as for a cas. */
  static @Nullable Object written(History history, Operation update) {
    Object argument = PlainValues.plain(history.value(update.invoke()));
    return argument instanceof List<?> parts && !parts.isEmpty()
        ? parts.get(parts.size() - 1)
        : argument;
  }

  /** Whether the send has a field for values, be it empty. */
  boolean carriesAny(int send) {
    return ofMessage(send).anyMatch(field -> !otherNames.contains(field.name));
  }

  boolean carries(int send, Operation update) {
    return ofMessage(send).anyMatch(field -> has(field, update));
  }

  /** Whether the state of the event's process has the update's value once it has happened. */
  boolean isKept(int event, Operation update) {
    return ofState(states.at(event)).stream().anyMatch(field -> has(field, update));
  }

  private boolean has(Field field, Operation update) {
    return field.value != null
        && !otherNames.contains(field.name)
        && (field.value.equals(written(history, update))
            || Objects.equals(field.value, PlainValues.plain(history.value(update.invoke()))));
  }

  private Stream<Field> ofMessage(int event) {
    return history.type(event) == EventType.SEND && history.value(event) != null
        ? fields("", PlainValues.plain(history.value(event)))
        : Stream.of();
  }

  private List<Field> ofState(String state) {
    return byState.computeIfAbsent(
        state,
        text -> Stream.ofNullable(StateText.fields(text)).flatMap(all -> fields("", all)).toList());
  }

  private Stream<Field> fields(String name, @Nullable Object value) {
    if (value instanceof Map<?, ?> inner) {
      Stream<Field> own = name.isEmpty() ? Stream.of() : Stream.of(new Field(name, value));
      return Stream.concat(
          own,
          inner.entrySet().stream()
              .flatMap(field -> fields(String.valueOf(field.getKey()), field.getValue())));
    }
    return value instanceof List<?> items && !values.contains(items)
        ? items.stream().flatMap(item -> fields(name, item))
        : Stream.of(new Field(name, value));
  }
}
