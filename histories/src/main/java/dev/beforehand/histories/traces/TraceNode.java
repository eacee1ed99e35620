package dev.beforehand.histories.traces;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object of a trace's JSON, with its line. Its fields go by {@link #name}, since the formats'
 * writers differ in letter case and underscores. Numbers and booleans are kept as text.
 */
record TraceNode(Map<String, Object> fields, long line) {
  private static final TraceNode EMPTY = new TraceNode(Map.of(), 0);

  // These are most of a file, and say nothing of a span's start or parent.
  private static final Set<String> SKIPPED =
      Set.of("logs", "events", "links", "annotations", "binaryannotations");

  static String name(String field) {
    return field.toLowerCase(Locale.ROOT).replace("_", "");
  }

  /** The object that the parser has just entered. */
  static TraceNode read(JsonParser parser) throws IOException {
    TraceNode node = new TraceNode(new HashMap<>(), parser.currentTokenLocation().getLineNr());
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      String name = name(field);
      parser.nextToken();
      if (SKIPPED.contains(name)) {
        parser.skipChildren();
        continue;
      }
      Object value = value(parser);
      if (value != null) {
        node.fields.put(name, value);
      }
    }
    return node;
  }

  private static @Nullable Object value(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      List<TraceNode> nodes = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (value(parser) instanceof TraceNode node) {
          nodes.add(node);
        }
      }
      return nodes;
    }
    return parser.hasToken(JsonToken.START_OBJECT)
        ? read(parser)
        : parser.hasToken(JsonToken.VALUE_NULL) ? null : parser.getText();
  }

  boolean has(String field) {
    return fields.containsKey(field);
  }

  /** The field's text, or "" if there is none. */
  String text(String field) {
    Object value = fields.getOrDefault(field, "");
    if (value instanceof String text) {
      return text.strip();
    }
    throw new InputException("\"" + field + "\" must be a string or a number");
  }

  /** The field's object, or an empty one. */
  TraceNode object(String field) {
    return fields.get(field) instanceof TraceNode node ? node : EMPTY;
  }

  /** The objects in the field's array, or its one object. */
  List<TraceNode> objects(String field) {
    Object value = fields.get(field);
    return value instanceof List<?> nodes
        ? nodes.stream().map(TraceNode.class::cast).toList()
        : value instanceof TraceNode node ? List.of(node) : List.of();
  }

  /** Of the field's objects that have a key and a value, the one of this key, or an empty one. */
  TraceNode attribute(String field, String key) {
    return objects(field).stream()
        .filter(pair -> key.equals(pair.fields.get("key")))
        .findFirst()
        .orElse(EMPTY);
  }
}
