package dev.beforehand.histories.jepsen;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.json.JsonValueReader.MalformedRecordException;
import dev.beforehand.histories.util.PlainValues;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads Jepsen's histories in EDN, as a stream: maps in a row, or in one vector or list. */
public final class EdnReader {
  private static final List<String> FIELDS =
      List.of("type", "process", "f", "value", "time", "index", "key", "token");

  private final EdnParser parser;
  private final JepsenRecords records;
  private final @Nullable Object[] fields = new Object[FIELDS.size()];
  private long line = 1;

  private EdnReader(EdnParser parser, JepsenRecords records) {
    this.parser = parser;
    this.records = records;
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
        throw new MalformedRecordException("a string with a space needs quotes");
      }
      return value;
    } catch (MalformedRecordException | IOException e) {
      throw new InputException("'" + text + "' is not one EDN value: " + e.getMessage());
    }
  }

  public static void read(InputStream in, String file, HistoryBuilder history) throws IOException {
    EdnReader reader = new EdnReader(new EdnParser(in), new JepsenRecords(file, history));
    try {
      reader.readAll();
    } catch (MalformedRecordException e) {
      throw new InputException(file, reader.line, String.valueOf(e.getMessage()));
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
    records.finish();
  }

  private void readRecord() throws IOException {
    line = parser.line();
    if (parser.peek() != '{') {
      throw new MalformedRecordException(
          "expected an operation such as {:process 0, :type :invoke, :f :read}");
    }
    parser.skip();
    Arrays.fill(fields, null);
    Map<String, @Nullable Object> extra = Map.of();
    int seen = 0;
    while (parser.hasNext('}')) {
      if (!(parser.read() instanceof String name)) {
        throw new MalformedRecordException(
            "the keys of an operation are keywords; is a value or a } missing?");
      }
      int field = fieldNumber(name);
      if (field < 0) {
        extra = extra.isEmpty() ? new LinkedHashMap<>() : extra;
        extra.put(name, parser.read());
      } else if ((seen & (1 << field)) != 0) {
        throw new MalformedRecordException("the operation has :" + name + " twice");
      } else {
        seen |= 1 << field;
        fields[field] = parser.read();
      }
    }
    records.add(event(extra), line);
  }

  private static int fieldNumber(String name) {
    int field = FIELDS.indexOf(name);
    return field >= 0 ? field : FIELDS.indexOf(name.toLowerCase(Locale.ROOT));
  }

  private Event event(Map<String, @Nullable Object> extra) {
    String type = name(0);
    String process = name(1);
    if (type == null || process == null) {
      throw new MalformedRecordException(
          "the operation has no :" + (type == null ? "type" : "process"));
    }
    return new Event(
        process,
        JepsenRecords.type(type),
        name(2),
        null,
        List.of(),
        fields[3],
        name(6),
        null,
        integer(4),
        integer(5),
        integer(7),
        null,
        extra);
  }

  private @Nullable String name(int field) {
    Object value = fields[field];
    if (value == null || value instanceof String) {
      return (String) value;
    }
    return value instanceof Long ? value.toString() : PlainValues.json(value);
  }

  /** File order decides, so a time or index in another form is no reason to refuse a history. */
  private @Nullable Long integer(int field) {
    if (fields[field] instanceof Long number) {
      return number;
    }
    if (fields[field] != null && FIELDS.get(field).equals("token")) {
      throw new MalformedRecordException(":token must be an integer");
    }
    return null;
  }
}
