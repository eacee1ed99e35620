package dev.beforehand.histories;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Events stored by column, at about 40 bytes each where an {@link Event} takes five times that. */
final class EventTable {

  /** The fields that take few distinct values, stored once for all the events that share them. */
  private record Kind(EventType type, @Nullable String f, List<String> to) {}

  final Interner<String> processes = new Interner<>();
  final MessageIds messageIds = new MessageIds();
  final StampColumn stamps = new StampColumn();
  final LongColumn times = new LongColumn();
  final LongColumn indexes = new LongColumn();
  final LongColumn tokens = new LongColumn();
  final LongColumn leases = new LongColumn();
  private final Interner<Kind> kinds = new Interner<>();
  private final Interner<String> keyNames = new Interner<>();
  private final IntArrayList processIds = new IntArrayList(128);
  private final IntArrayList kindIds = new IntArrayList(128);
  private final IntArrayList messages = new IntArrayList(128);
  private final LongColumn keys = new LongColumn();
  // These two stop at the last event that has one.
  private final List<@Nullable Object> values = new ArrayList<>();
  private final List<@Nullable Object @Nullable []> extras = new ArrayList<>();

  int add(Event event) {
    int id = size();
    processIds.add(processes.intern(event.process()));
    kindIds.add(kinds.intern(new Kind(event.type(), event.f(), event.to())));
    messages.add(event.message() == null ? -1 : messageIds.intern(event.message()));
    if (event.clock() != null) {
      stamps.set(id, event.clock());
    }
    times.set(id, event.time());
    indexes.set(id, event.index());
    tokens.set(id, event.token());
    leases.set(id, event.lease());
    if (event.key() != null) {
      keys.set(id, keyNames.intern(event.key()));
    }
    if (event.value() != null) {
      put(values, id, event.value());
    }
    if (!event.extra().isEmpty()) {
      put(extras, id, flatten(event.extra()));
    }
    return id;
  }

  int size() {
    return kindIds.size();
  }

  int process(int event) {
    return processIds.getInt(event);
  }

  EventType type(int event) {
    return kinds.get(kindIds.getInt(event)).type();
  }

  @Nullable String f(int event) {
    return kinds.get(kindIds.getInt(event)).f();
  }

  List<String> to(int event) {
    return kinds.get(kindIds.getInt(event)).to();
  }

  /** The number of the event's message id, or -1. */
  int message(int event) {
    return messages.getInt(event);
  }

  @Nullable String key(int event) {
    long id = keys.get(event);
    return id == LongColumn.ABSENT ? null : keyNames.get((int) id);
  }

  @Nullable Object value(int event) {
    return event < values.size() ? values.get(event) : null;
  }

  Event get(int event) {
    return new Event(
        processes.get(process(event)),
        type(event),
        f(event),
        message(event) < 0 ? null : messageIds.name(message(event)),
        to(event),
        value(event),
        key(event),
        stamps.get(event),
        times.boxed(event),
        indexes.boxed(event),
        tokens.boxed(event),
        leases.boxed(event),
        extra(event));
  }

  private Map<String, @Nullable Object> extra(int event) {
    @Nullable Object[] flat = event < extras.size() ? extras.get(event) : null;
    if (flat == null) {
      return Map.of();
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < flat.length; i += 2) {
      fields.put(String.valueOf(flat[i]), flat[i + 1]);
    }
    return fields;
  }

  private static @Nullable Object[] flatten(Map<String, @Nullable Object> fields) {
    @Nullable Object[] flat = new Object[fields.size() * 2];
    int at = 0;
    for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
      flat[at++] = field.getKey();
      flat[at++] = field.getValue();
    }
    return flat;
  }

  private static <T> void put(List<@Nullable T> column, int event, T value) {
    while (column.size() < event) {
      column.add(null);
    }
    column.add(value);
  }
}
