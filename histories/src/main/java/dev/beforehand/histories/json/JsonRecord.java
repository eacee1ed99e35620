package dev.beforehand.histories.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.logs.LogNumbers;
import dev.beforehand.histories.util.PlainValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One parsed JSON object of a log, whatever the order and letter case of its fields. It is an
 * event, a header, a fault, a causal link or the end record, and converts itself to that.
 */
final class JsonRecord {
  final long line;
  private final LogNumbers numbers;
  private final @Nullable Long until;
  private @Nullable String process;
  private @Nullable String type;
  private @Nullable String f;
  private @Nullable String message;
  private @Nullable List<String> to;
  private @Nullable Object value;
  private @Nullable String key;
  private @Nullable Stamp clock;
  private @Nullable Long time;
  private @Nullable Long index;
  private @Nullable Long token;
  private @Nullable Long lease;
  private Map<String, @Nullable Object> extra = Map.of();

  /** Reads the object that the parser has just entered. */
  JsonRecord(JsonParser parser, JsonValueReader values, LogNumbers numbers, long line)
      throws IOException {
    this.numbers = numbers;
    this.line = line;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (!readEventField(name, values) && !readEventField(name.toLowerCase(Locale.ROOT), values)) {
        keep(name, values.any());
      }
    }
    until =
        !isEvent() && has("fault") && has("until") ? numbers.time("until", field("until")) : null;
  }

  /** The record that has these fields. */
  static JsonRecord of(Map<String, @Nullable Object> fields, LogNumbers numbers, long line) {
    try (JsonParser parser = JsonLogReader.JSON.createParser(JsonHistoryWriter.line(fields))) {
      parser.nextToken();
      return new JsonRecord(parser, new JsonValueReader(parser), numbers, line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void keep(String name, @Nullable Object field) {
    extra = extra.isEmpty() ? new LinkedHashMap<>() : extra;
    extra.put(name, field);
  }

  /** A token that is no number, such as an owner's id, fences nothing and is kept for display. */
  private void readToken(@Nullable Object field) {
    token = LogNumbers.whole(field);
    if (token == null && field != null) {
      keep("token", field);
    }
  }

  /** Reads the current value if events have a field of this name, and tells whether they do. */
  private boolean readEventField(String name, JsonValueReader values) throws IOException {
    switch (name) {
      case "process" -> process = values.isGiven(process) ? values.name(name, true) : null;
      case "type" -> type = values.isGiven(type) ? values.name(name, true) : null;
      case "f" -> f = values.isGiven(f) ? values.name(name, true) : null;
      case "message" -> message = values.isGiven(message) ? values.name(name, false) : null;
      case "to" -> to = values.isGiven(to) ? values.names(name) : null;
      case "value" -> value = values.isGiven(value) ? values.any() : null;
      case "key" -> key = values.isGiven(key) ? PlainValues.text(values.any()) : null;
      case "clock" -> clock = values.isGiven(clock) ? values.stamp() : null;
      case "time" -> time = values.isGiven(time) ? numbers.time(name, values.exact()) : null;
      case "index" -> index = values.isGiven(index) ? values.integer(name) : null;
      case "token" -> readToken(values.isGiven(token) ? values.exact() : null);
      case "lease" -> lease = values.isGiven(lease) ? numbers.length(name, values.exact()) : null;
      default -> {
        return false;
      }
    }
    return true;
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
      throw new InputException("this " + type + " has no \"process\"");
    }
    if (f != null && !has("beforehand")) {
      throw new InputException(
          "this record of " + f + " is no event, which has \"process\" and \"type\"");
    }
  }

  Event event() {
    return new Event(
        requireNonNull(process),
        eventType(),
        f,
        message,
        to == null ? List.of() : to,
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
      throw new InputException("the event has no \"type\"");
    }
    return EventType.of(type);
  }

  Header header() {
    Object version = field("beforehand");
    if (!(version instanceof Number number) || number.doubleValue() != Header.VERSION) {
      throw new InputException(
          "this release reads format version %s, not %s"
              .formatted(Header.VERSION, PlainValues.json(version)));
    }
    String exclusion = Objects.toString(field("exclusion"), "causal").toLowerCase(Locale.ROOT);
    if (!exclusion.equals("timed") && !exclusion.equals("causal")) {
      throw new InputException("\"exclusion\" must be \"causal\" or \"timed\"");
    }
    Map<String, @Nullable Object> about = new LinkedHashMap<>(extra);
    Set<String> known = Set.of("beforehand", "properties", "exclusion");
    about.keySet().removeIf(name -> known.contains(name.toLowerCase(Locale.ROOT)));
    about
        .entrySet()
        .removeIf(
            field ->
                field.getValue() instanceof Map
                    && List.of("check", "origin", "mapping")
                        .contains(field.getKey().toLowerCase(Locale.ROOT)));
    return new Header(texts("properties"), exclusion.equals("timed"), about);
  }

  /** How a header says that the history is to be judged. */
  CheckOptions options() {
    CheckOptions options =
        field("check") instanceof Map<?, ?> fields ? CheckOptions.of(fields) : CheckOptions.NONE;
    // A header's timed is in the Header, but only this tells a stated causal from none.
    return "causal".equalsIgnoreCase(String.valueOf(field("exclusion")))
        ? options.withTimed(false)
        : options;
  }

  /** The mapping that a header gives for the records after it. */
  FieldMapping mapping() {
    return has("beforehand") && field("mapping") instanceof Map<?, ?> fields
        ? FieldMapping.ofHeaderField(fields)
        : FieldMapping.NONE;
  }

  Optional<HistoryOrigin> origin() {
    return field("origin") instanceof Map<?, ?> fields
        ? Optional.of(HistoryOrigin.of(fields))
        : Optional.empty();
  }

  AppliedFault fault() {
    if (!(field("fault") instanceof String kind)) {
      throw new InputException(
          "\"fault\" must be the kind of a fault; an event needs \"process\" and \"type\"");
    }
    String detail = Objects.toString(field("detail"), kind);
    return new AppliedFault(kind, texts("targets"), message, time, until, detail);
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
    throw new InputException("\"link\" must be the numbers of two events that stand before it");
  }

  Ending ending() {
    Object settled = field("settled");
    if (!Boolean.TRUE.equals(field("end")) || (settled != null && !(settled instanceof Boolean))) {
      throw new InputException("\"end\" must be true, and \"settled\" true or false");
    }
    return new Ending(
        Boolean.FALSE.equals(settled) ? Ending.State.UNSETTLED : Ending.State.SETTLED,
        time,
        has("patience") ? numbers.length("patience", field("patience")) : null,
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

  private List<String> texts(String name) {
    Object found = field(name);
    if (found instanceof List<?> items) {
      return items.stream().map(PlainValues::text).toList();
    }
    return found == null ? List.of() : List.of(PlainValues.text(found));
  }
}
