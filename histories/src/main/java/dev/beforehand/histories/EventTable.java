package dev.beforehand.histories;

import dev.beforehand.histories.storage.Interner;
import dev.beforehand.histories.storage.LongColumn;
import dev.beforehand.histories.storage.MessageIdTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Events stored by column, at about 40 bytes each where an {@link Event} takes five times that. */
final class EventTable {
  private static final int FIRST_CAPACITY = 64;
  private static final EventType[] TYPES = EventType.values();

  /** The fields that take few distinct values, stored once for all the events that share them. */
  private record SharedFields(@Nullable String f, List<String> to) {
    // Written out, since a record's own are many times slower until the JIT has optimised them.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof SharedFields that
          && Objects.equals(f, that.f)
          && Objects.equals(to, that.to);
    }

    @Override
    public int hashCode() {
      int hash = Objects.hashCode(f);
      for (int i = 0; i < to.size(); i++) {
        hash = 31 * hash + to.get(i).hashCode();
      }
      return hash;
    }
  }

  final Interner<String> processes = new Interner<>();
  private final MessageIdTable messageIds = new MessageIdTable();
  final StampColumn stamps = new StampColumn();
  final LongColumn times = new LongColumn();
  final LongColumn indexes = new LongColumn();
  final LongColumn tokens = new LongColumn();
  final LongColumn leases = new LongColumn();
  // In a log of free text nearly all differ, and a table of them all would only cost time.
  private final Interner<SharedFields> sharedFields = new Interner<>(1 << 12);
  private final Interner<String> keyNames = new Interner<>();
  private int size;
  private int[] processIds = new int[FIRST_CAPACITY];
  // Kept apart, since most passes over a history read nothing else of most events.
  private byte[] types = new byte[FIRST_CAPACITY];
  private int[] sharedFieldIds = new int[FIRST_CAPACITY];
  private int[] messages = new int[FIRST_CAPACITY];
  private final LongColumn keys = new LongColumn();
  // These two stop at the last event that has one.
  private final List<@Nullable Object> values = new ArrayList<>();
  private final List<@Nullable Object @Nullable []> extras = new ArrayList<>();

  int add(Event event) {
    return add(event, event.message() == null ? -1 : messageIds.intern(event.message()));
  }

  /** Adds an event whose message is known by its number, which is -1 if it has none. */
  @SuppressWarnings("EnumOrdinal") // The ordinal never leaves this table.
  int add(Event event, int message) {
    if (size == types.length) {
      int capacity = size + Math.max(size / 2, 4 * FIRST_CAPACITY);
      processIds = Arrays.copyOf(processIds, capacity);
      types = Arrays.copyOf(types, capacity);
      sharedFieldIds = Arrays.copyOf(sharedFieldIds, capacity);
      messages = Arrays.copyOf(messages, capacity);
    }
    int id = size++;
    processIds[id] = processes.intern(event.process());
    types[id] = (byte) event.type().ordinal();
    sharedFieldIds[id] = sharedFields.intern(new SharedFields(event.f(), event.to()));
    messages[id] = message;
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
    return size;
  }

  int process(int event) {
    return processIds[event];
  }

  EventType type(int event) {
    return TYPES[types[event]];
  }

  @Nullable String f(int event) {
    return sharedFields.get(sharedFieldIds[event]).f();
  }

  List<String> to(int event) {
    return sharedFields.get(sharedFieldIds[event]).to();
  }

  /** The number of the event's message id, or -1. */
  int message(int event) {
    return messages[event];
  }

  @Nullable String key(int event) {
    long id = keys.get(event);
    return id == LongColumn.ABSENT ? null : keyNames.get((int) id);
  }

  @Nullable Object value(int event) {
    return event < values.size() ? values.get(event) : null;
  }

  Event get(int event) {
    Objects.checkIndex(event, size);
    return new Event(
        processes.get(process(event)),
        type(event),
        f(event),
        message(event) < 0 ? null : messageId(message(event)),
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

  private String messageId(int message) {
    return messageIds.isEmpty() ? HistoryBuilder.messageId(message) : messageIds.name(message);
  }

  Map<String, @Nullable Object> extra(int event) {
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

  /** An implied event has no other extra field, so this need make no map. */
  boolean isImplied(int event) {
    @Nullable Object[] flat = event < extras.size() ? extras.get(event) : null;
    return flat != null && Event.IMPLIED.equals(flat[0]) && Boolean.TRUE.equals(flat[1]);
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
