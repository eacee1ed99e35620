package dev.beforehand.histories.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.json.JsonValueReader.MalformedRecordException;
import dev.beforehand.histories.util.PlainValues;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of one JSON record, whatever their order and letter case, and what they stand for. */
public final class JsonRecord {
  final long line;
  private @Nullable String process;
  private @Nullable String type;
  private @Nullable String f;
  private @Nullable String message;
  private List<String> to = List.of();
  private @Nullable Object value;
  private @Nullable String key;
  private @Nullable Stamp clock;
  private @Nullable Long time;
  private @Nullable Long index;
  private @Nullable Long token;
  private @Nullable Long lease;
  private Map<String, @Nullable Object> extra = Map.of();
  private int seen;

  /** Reads the object that the parser has just entered. */
  public JsonRecord(JsonParser parser, JsonValueReader values, long line) throws IOException {
    this.line = line;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
      int field = fieldNumber(name);
      if (field < 0) {
        field = fieldNumber(name.toLowerCase(Locale.ROOT));
      }
      if (field < 0) {
        extra = extra.isEmpty() ? new LinkedHashMap<>() : extra;
        extra.put(name, values.any());
      } else if ((seen & (1 << field)) != 0) {
        throw new MalformedRecordException("the record has \"" + name + "\" twice");
      } else if (!isNull) {
        seen |= 1 << field;
        read(field, name, values);
      }
    }
  }

  private static int fieldNumber(String name) {
    return switch (name) {
      case "process" -> 0;
      case "type" -> 1;
      case "f" -> 2;
      case "message" -> 3;
      case "to" -> 4;
      case "value" -> 5;
      case "key" -> 6;
      case "clock" -> 7;
      case "time" -> 8;
      case "index" -> 9;
      case "token" -> 10;
      case "lease" -> 11;
      default -> -1;
    };
  }

  private void read(int field, String name, JsonValueReader values) throws IOException {
    switch (field) {
      case 0 -> process = values.name(name, true);
      case 1 -> type = values.name(name, true);
      case 2 -> f = values.name(name, true);
      case 3 -> message = values.name(name, false);
      case 4 -> to = values.names(name);
      case 5 -> value = values.any();
      case 6 -> key = PlainValues.text(values.any());
      case 7 -> clock = values.stamp();
      case 8 -> time = values.integer(name);
      case 9 -> index = values.integer(name);
      case 10 -> token = values.integer(name);
      default -> lease = values.integer(name);
    }
  }

  boolean isEvent() {
    return process != null;
  }

  /** Whether this record, which is no event, has the field that marks a header, fault or end. */
  boolean has(String marker) {
    return field(marker) != null;
  }

  /** Fails if this has the fields of an event but no process, since dropping it could hide one. */
  void requireNoEvent() {
    if (type != null && EventType.named(type).isPresent()) {
      throw new MalformedRecordException("this " + type + " has no \"process\"");
    }
  }

  Event event() {
    return new Event(
        requireNonNull(process),
        eventType(),
        f,
        message,
        to,
        value,
        key,
        clock,
        time,
        index,
        token,
        lease,
        extra);
  }

  private EventType eventType() {
    if (type == null) {
      throw new MalformedRecordException("the event has no \"type\"");
    }
    return switch (type) {
      case "send" -> EventType.SEND;
      case "receive" -> EventType.RECEIVE;
      case "local" -> EventType.LOCAL;
      case "invoke" -> EventType.INVOKE;
      case "ok" -> EventType.OK;
      default -> EventType.named(type.strip()).orElseThrow(this::unknownType);
    };
  }

  private MalformedRecordException unknownType() {
    return new MalformedRecordException(
        "unknown type \"" + type + "\"; the types are " + List.of(EventType.values()));
  }

  Header header() {
    Object version = field("beforehand");
    if (!(version instanceof Number number) || number.doubleValue() != Header.VERSION) {
      throw new MalformedRecordException(
          "this release reads format version "
              + Header.VERSION
              + ", not "
              + PlainValues.json(version));
    }
    String exclusion = Objects.toString(field("exclusion"), "causal").toLowerCase(Locale.ROOT);
    if (!exclusion.equals("timed") && !exclusion.equals("causal")) {
      throw new MalformedRecordException("\"exclusion\" must be \"causal\" or \"timed\"");
    }
    Map<String, @Nullable Object> about = new LinkedHashMap<>(extra);
    Set<String> known = Set.of("beforehand", "properties", "exclusion");
    about.keySet().removeIf(name -> known.contains(name.toLowerCase(Locale.ROOT)));
    return new Header(texts("properties"), exclusion.equals("timed"), about);
  }

  AppliedFault fault() {
    String kind = PlainValues.text(field("fault"));
    String detail = Objects.toString(field("detail"), kind);
    return new AppliedFault(kind, texts("targets"), message, time, integer("until"), detail);
  }

  /** The two events that a link record joins, counted from the file's {@code first}. */
  History.CausalLink link(int first, int count) {
    if (field("link") instanceof List<?> ends
        && ends.size() == 2
        && ends.get(0) instanceof Long from
        && ends.get(1) instanceof Long until
        && Math.min(from, until) >= 0
        && Math.max(from, until) < count) {
      return new History.CausalLink(first + from.intValue(), first + until.intValue());
    }
    throw new MalformedRecordException(
        "\"link\" must be the numbers of two events that stand before it");
  }

  Ending ending() {
    Object settled = field("settled");
    if (!Boolean.TRUE.equals(field("end")) || (settled != null && !(settled instanceof Boolean))) {
      throw new MalformedRecordException("\"end\" must be true, and \"settled\" true or false");
    }
    return new Ending(
        Boolean.FALSE.equals(settled) ? Ending.State.UNSETTLED : Ending.State.SETTLED,
        time,
        integer("patience"),
        has("error") ? PlainValues.text(field("error")) : null);
  }

  private @Nullable Object field(String name) {
    for (Map.Entry<String, @Nullable Object> field : extra.entrySet()) {
      if (field.getKey().equalsIgnoreCase(name)) {
        return field.getValue();
      }
    }
    return null;
  }

  private @Nullable Long integer(String name) {
    Object found = field(name);
    if (found instanceof Double number && number == (double) number.longValue()) {
      return number.longValue();
    }
    if (found != null && !(found instanceof Long)) {
      throw new MalformedRecordException("\"" + name + "\" must be an integer");
    }
    return (Long) found;
  }

  private List<String> texts(String name) {
    Object found = field(name);
    if (found instanceof List<?> items) {
      return items.stream().map(PlainValues::text).toList();
    }
    return found == null ? List.of() : List.of(PlainValues.text(found));
  }
}
