package dev.beforehand.histories.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.logs.LogRecord;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON value at a parser's current token as a name, an integer, a stamp or plain data. A
 * value of the wrong type is an {@link InputException} that names the field.
 */
public final class JsonValueReader {
  private static final int MAX_SHARED_LENGTH = 22;
  private static final int DIGITS_OF_DOUBLE = 15;

  private final JsonParser parser;
  // Names and labels repeat on every line, so the latest string for each hash is handed out again.
  private final @Nullable String[] recent = new String[1024];
  private List<String> lastVectorProcesses = List.of();

  JsonValueReader(JsonParser parser) {
    this.parser = parser;
  }

  /**
   * The stamp of integers that the whole text spells, or none if the text is not one JSON value.
   *
   * @throws InputException if it is a value that is no stamp
   */
  public static Optional<Stamp> parseStamp(String text) {
    try (JsonParser parser = JsonLogReader.JSON.createParser(text)) {
      Stamp stamp = parser.nextToken() == null ? null : new JsonValueReader(parser).stamp();
      if (stamp instanceof Stamp.Plain) {
        throw new InputException("\"clock\" must be an integer, or an object or array of integers");
      }
      return Optional.ofNullable(parser.nextToken() == null ? stamp : null);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * The stamp that plain data is.
   *
   * @throws InputException if it is none
   */
  public static Stamp stampOf(Object value) {
    return value instanceof Long count
        ? new Stamp.Scalar(count)
        : parseStamp(PlainValues.json(value)).orElseThrow();
  }

  /**
   * Whether the current field has a value other than null.
   *
   * @param earlier what the record has given for this field so far, which must be null
   */
  boolean isGiven(@Nullable Object earlier) throws IOException {
    if (earlier != null) {
      throw new InputException("the record has \"" + parser.currentName() + "\" twice");
    }
    return !parser.hasToken(JsonToken.VALUE_NULL);
  }

  /** Any JSON: integers as {@code Long} where they fit, and objects and arrays as collections. */
  @Nullable Object any() throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_STRING -> sharedText();
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? parser.getBigIntegerValue()
              : (Object) parser.getLongValue();
      case VALUE_NUMBER_FLOAT -> decimal();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case START_ARRAY -> list();
      case START_OBJECT -> map();
      default -> null;
    };
  }

  /** A {@code Double}, unless that would lose digits, as of a time in seconds and nanoseconds. */
  private Number decimal() throws IOException {
    double rounded = parser.getDoubleValue();
    if (parser.getTextLength() <= DIGITS_OF_DOUBLE || !Double.isFinite(rounded)) {
      return rounded;
    }
    BigDecimal exact = parser.getDecimalValue();
    return BigDecimal.valueOf(rounded).compareTo(exact) == 0
        ? (Number) rounded
        : exact.stripTrailingZeros();
  }

  private List<@Nullable Object> list() throws IOException {
    List<@Nullable Object> items = new ArrayList<>(2);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(any());
    }
    return items;
  }

  /** The object that the parser has just entered. */
  Map<String, @Nullable Object> map() throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(4);
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      fields.put(name, any());
    }
    return fields;
  }

  /**
   * Reads the object that the parser has just entered, which is at this path of a mapped record.
   * The fields that the record does not take go to {@code others}.
   */
  void readInto(
      LogRecord record, LogRecord.FieldPath object, BiConsumer<String, @Nullable Object> others)
      throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      LogRecord.FieldPath path = object.to(name);
      if (parser.nextToken() == JsonToken.START_OBJECT && path.leadsOn()) {
        String outer = name;
        readInto(record, path, (inner, value) -> others.accept(outer + "." + inner, value));
      } else {
        Object value = any();
        if (!record.take(path, value)) {
          others.accept(name, value);
        }
      }
    }
  }

  /** A string or an integer, as text. With {@code sharing}, repeated text is one object. */
  String name(String field, boolean sharing) throws IOException {
    JsonToken token = parser.currentToken();
    if (token != JsonToken.VALUE_STRING && token != JsonToken.VALUE_NUMBER_INT) {
      throw mismatch(field, "a string or an integer");
    }
    return sharing ? sharedText() : parser.getText();
  }

  /** One name or an array of them. */
  List<String> names(String field) throws IOException {
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      return List.of(name(field, true));
    }
    List<String> names = new ArrayList<>(1);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      names.add(name(field, true));
    }
    return List.copyOf(names);
  }

  /** An integer of 64 bits, also where it is spelled as 3.0 or 1e9. */
  long integer(String field) throws IOException {
    JsonToken token = parser.currentToken();
    try {
      long value = History.ABSENT;
      if (token == JsonToken.VALUE_NUMBER_INT) {
        value = parser.getLongValue();
      } else if (token == JsonToken.VALUE_NUMBER_FLOAT) {
        value = parser.getDecimalValue().longValueExact();
      }
      if (value != History.ABSENT) {
        return value;
      }
    } catch (ArithmeticException | InputCoercionException e) {
      throw mismatch(field, "a whole number that fits in 64 bits");
    }
    throw mismatch(field, "an integer");
  }

  /** Like {@link #any}, but a number keeps all its digits. */
  @Nullable Object exact() throws IOException {
    return parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT) ? parser.getDecimalValue() : any();
  }

  Stamp stamp() throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      return vector();
    }
    if (token != JsonToken.START_ARRAY) {
      Object part = stampPart();
      return part instanceof Long whole ? new Stamp.Scalar(whole) : new Stamp.Plain(part);
    }
    List<Object> parts = new ArrayList<>(2);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      parts.add(stampPart());
    }
    long[] wholes = new long[parts.size()];
    for (int i = 0; i < wholes.length; i++) {
      if (!(parts.get(i) instanceof Long whole)) {
        return new Stamp.Plain(parts);
      }
      wholes[i] = whole;
    }
    return new Stamp.Hybrid(wholes);
  }

  /** A string, a {@code Long}, or a number that is none. */
  private Object stampPart() throws IOException {
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      return parser.getText();
    }
    if (!parser.currentToken().isNumeric()) {
      throw mismatch("clock", "a number, a string, an array of these or an object of integers");
    }
    try {
      long whole =
          parser.hasToken(JsonToken.VALUE_NUMBER_INT)
              ? parser.getLongValue()
              : parser.getDecimalValue().longValueExact();
      return whole == History.ABSENT ? BigDecimal.valueOf(whole) : (Object) whole;
    } catch (ArithmeticException | InputCoercionException e) {
      return parser.getDecimalValue();
    }
  }

  private Stamp vector() throws IOException {
    List<String> names = new ArrayList<>(lastVectorProcesses.size());
    LongArrayList counts = new LongArrayList(lastVectorProcesses.size());
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      long count = integer("clock");
      if (count < 0) {
        throw mismatch("clock", "a vector of counts from 0 up");
      }
      if (count > 0) {
        names.add(name);
        counts.add(count);
      }
    }
    if (names.equals(lastVectorProcesses)) {
      return new Stamp.Vector(lastVectorProcesses, counts.toLongArray());
    }
    Map<String, Long> entries = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      if (entries.put(names.get(i), counts.getLong(i)) != null) {
        throw new InputException("\"clock\" names " + names.get(i) + " twice");
      }
    }
    Stamp.Vector vector = Stamp.Vector.of(entries);
    lastVectorProcesses = vector.processes();
    return vector;
  }

  private String sharedText() throws IOException {
    int length = parser.getTextLength();
    if (length > MAX_SHARED_LENGTH) {
      return parser.getText();
    }
    char[] chars = parser.getTextCharacters();
    int offset = parser.getTextOffset();
    int hash = 0;
    for (int i = 0; i < length; i++) {
      hash = 31 * hash + chars[offset + i];
    }
    int slot = (hash ^ (hash >>> 10)) & (recent.length - 1);
    String known = recent[slot];
    boolean same = known != null && known.length() == length;
    for (int i = 0; same && i < length; i++) {
      same = requireNonNull(known).charAt(i) == chars[offset + i];
    }
    if (!same) {
      known = new String(chars, offset, length);
      recent[slot] = known;
    }
    return requireNonNull(known);
  }

  private InputException mismatch(String field, String expected) throws IOException {
    String shown = TextFormat.clip(parser.getText(), 40);
    String found =
        switch (parser.currentToken()) {
          case START_OBJECT -> "an object";
          case START_ARRAY -> "an array";
          case VALUE_STRING -> "the string \"" + shown + "\"";
          default -> shown;
        };
    return new InputException("\"" + field + "\" must be " + expected + ", not " + found);
  }
}
