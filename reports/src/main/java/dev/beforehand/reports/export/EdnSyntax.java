package dev.beforehand.reports.export;

import dev.beforehand.histories.util.PlainValues;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes names and plain values in the syntax of EDN, Clojure's data notation. */
final class EdnSyntax {
  private static final Pattern KEYWORD = Pattern.compile("[A-Za-z_][\\w.*+!?<>=-]*");

  private EdnSyntax() {}

  /** A keyword where the name can be one, and otherwise a string. */
  static String name(String name) {
    return KEYWORD.matcher(name).matches() ? ":" + name : value(name);
  }

  static String value(@Nullable Object value) {
    Object plain = PlainValues.plain(value);
    if (plain instanceof List<?> items) {
      return items.stream().map(EdnSyntax::value).collect(Collectors.joining(" ", "[", "]"));
    }
    if (plain instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> name(String.valueOf(entry.getKey())) + " " + value(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    // JSON spells strings, numbers and booleans in a way that Clojure reads too.
    return plain == null ? "nil" : PlainValues.json(plain);
  }

  /** The value of a transaction, whose steps start with a keyword: {@code [[:read "x" 1]]}. */
  static String txn(@Nullable Object value) {
    if (!(PlainValues.plain(value) instanceof List<?> steps)) {
      return value(value);
    }
    StringJoiner text = new StringJoiner(" ", "[", "]");
    for (Object step : steps) {
      if (step instanceof List<?> parts && parts.size() > 1 && parts.get(0) instanceof String f) {
        text.add("[" + name(f) + " " + value(parts.subList(1, parts.size())).substring(1));
      } else {
        text.add(value(step));
      }
    }
    return text.toString();
  }
}
