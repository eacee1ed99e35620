package dev.beforehand.histories.jepsen;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TimeParser;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads Jepsen's histories in EDN, as a stream: maps in a row, or in one vector or list. */
public final class EdnReader {
  // The fields that an event has. The methods below refer to each by its place in this list.
  private static final List<String> FIELDS =
      List.of("type", "process", "f", "value", "time", "index", "key", "token");

  private final EdnParser parser;
  private final String file;
  private final HistoryBuilder history;
  private final NemesisFaults nemesis;
  private final @Nullable Object[] fields = new Object[FIELDS.size()];
  private final TimeParser timeParser = new TimeParser();
  private long line = 1;

  private EdnReader(InputStream in, String file, HistoryBuilder history) {
    this.parser = new EdnParser(in);
    this.file = file;
    this.history = history.inRealTimeOrder();
    this.nemesis = new NemesisFaults(history);
  }

  /**
   * The one value that this text spells, such as {@code nil}, {@code 0} or {@code [1 "a"]}.
   *
   * @throws InputException if it spells none, or several
   */
  public static @Nullable Object value(String text) {
    try {
      EdnParser parser = new EdnParser(text);
      Object value = parser.read();
      if (parser.peek() != EdnParser.END) {
        throw new InputException("a string with a space needs quotes");
      }
      return value;
    } catch (InputException | IOException e) {
      throw new InputException("'" + text + "' is not one EDN value: " + e.getMessage());
    }
  }

  /** Adds the operations of one file to a history. Errors call it {@code file}. */
  public static void read(InputStream in, String file, HistoryBuilder history) throws IOException {
    EdnReader reader = new EdnReader(in, file, history);
    try {
      reader.readAll();
    } catch (InputException e) {
      throw e.at(file, reader.line);
    }
  }

  private void readAll() throws IOException {
    for (int c = parser.peek(); c != EdnParser.END; c = parser.peek()) {
      if (c == '[' || c == '(') {
        parser.skip();
        while (parser.hasNext(c == '[' ? ']' : ')')) {
          readRecord();
        }
      } else {
        readRecord();
      }
    }
    nemesis.finish();
  }

  private void readRecord() throws IOException {
    line = parser.line();
    if (parser.peek() != '{') {
      throw new InputException(
          "expected an operation such as {:process 0, :type :invoke, :f :read}");
    }
    parser.skip();
    Arrays.fill(fields, null);
    Map<String, @Nullable Object> extra = Map.of();
    int seen = 0;
    while (parser.hasNext('}')) {
      if (!(parser.read() instanceof String name)) {
        throw new InputException(
            "the keys of an operation are keywords; is a value or a } missing?");
      }
      int field = fieldNumber(name);
      if (field < 0) {
        extra = extra.isEmpty() ? new LinkedHashMap<>() : extra;
        extra.put(name, parser.read());
      } else if ((seen & (1 << field)) != 0) {
        throw new InputException("the operation has :" + name + " twice");
      } else {
        seen |= 1 << field;
        fields[field] = parser.read();
      }
    }
    Event event = event(extra);
    if (!nemesis.take(event)) {
      history.add(event, file, line);
    }
  }

  private static int fieldNumber(String name) {
    int field = FIELDS.indexOf(name);
    return field >= 0 ? field : FIELDS.indexOf(name.toLowerCase(Locale.ROOT));
  }

  private Event event(Map<String, @Nullable Object> extra) {
    String type = name(0);
    String process = name(1);
    if (type == null || process == null) {
      throw new InputException("the operation has no :" + (type == null ? "type" : "process"));
    }
    Long time = time(fields[4]);
    if (time == null && fields[4] != null) {
      // It gives no instant, but may still show that the lines are out of order.
      extra = new LinkedHashMap<>(extra);
      extra.put("unread-time", fields[4]);
    }
    return new Event(
        process,
        operationType(type),
        name(2),
        null,
        List.of(),
        fields[3],
        name(6),
        null,
        time,
        integer(5),
        integer(7),
        null,
        extra);
  }

  static EventType operationType(String name) {
    EventType type = EventType.named(name).orElse(null);
    if (type == null || !type.isOperation()) {
      throw new InputException(
          "unknown type :" + name + "; the types are :invoke, :ok, :fail and :info");
    }
    return type;
  }

  private @Nullable String name(int field) {
    Object value = fields[field];
    if (value == null || value instanceof String) {
      return (String) value;
    }
    return value instanceof Long ? value.toString() : PlainValues.json(value);
  }

  /** Nanoseconds, an instant, or seconds with a fraction. */
  private @Nullable Long time(@Nullable Object value) {
    if (value instanceof BigDecimal seconds) {
      BigInteger nanos = seconds.movePointRight(9).toBigInteger();
      return nanos.bitLength() < Long.SIZE - 1 ? Long.valueOf(nanos.longValue()) : null;
    }
    return value instanceof String text
        ? timeParser.nanos(text)
        : value instanceof Long nanos ? nanos : null;
  }

  /** File order comes first, so an index in another form is no reason to refuse a history. */
  private @Nullable Long integer(int field) {
    if (fields[field] instanceof Long number) {
      return number;
    }
    if (fields[field] != null && FIELDS.get(field).equals("token")) {
      throw new InputException(":token must be an integer");
    }
    return null;
  }
}
