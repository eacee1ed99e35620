package dev.beforehand.reports.order;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.beforehand.reports.text.DataText;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words a recorded state, which is a JSON object or free text, and what changed between two. */
public final class StateText {
  private static final int MAX_STATE = 400;
  // Texts and lists up to this long are shown whole, before and after.
  private static final int SHORT_TEXT = 60;
  private static final int SHORT_LIST = 24;
  private static final String TO = " → ";

  /** Loaded only for a history with such states, since that takes long. */
  private static final class Json {
    static final ObjectReader READER =
        new JsonMapper()
            .readerFor(Map.class)
            .with(
                DeserializationFeature.USE_LONG_FOR_INTS,
                DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  private final DataText data;

  public StateText(DisplayOrder order) {
    data = order.data();
  }

  /** The state's fields, or null if it is free text. */
  public static @Nullable Map<?, ?> fields(String state) {
    try {
      return state.startsWith("{\"") ? Json.READER.readValue(state) : null;
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  /** The state, but for fields that are empty. */
  public String whole(String state) {
    Map<?, ?> fields = fields(state);
    return Wording.clause(
        fields == null
            ? state
            : fields.entrySet().stream()
                .filter(field -> field.getValue() != null)
                .filter(field -> !List.of(List.of(), Map.of()).contains(field.getValue()))
                .map(field -> data.field(String.valueOf(field.getKey()), field.getValue()))
                .collect(Collectors.joining(", ")));
  }

  /** The parts that differ, or the whole state if none is known before it. */
  public String change(String before, String after) {
    if (after.isEmpty() || before.equals(after)) {
      return "";
    }
    Map<?, ?> then = fields(before);
    Map<?, ?> now = fields(after);
    List<String> changes = new ArrayList<>();
    if (before.isEmpty()) {
      changes.add(whole(after));
    } else if (then != null && now != null) {
      compareFields("", then, now, changes);
    } else {
      changes.add(compareTexts(before, after));
    }
    return Wording.clip(String.join("; ", changes), MAX_STATE);
  }

  private void compareFields(String path, Map<?, ?> before, Map<?, ?> after, List<String> changes) {
    Set<Object> names = new LinkedHashSet<>(after.keySet());
    names.addAll(before.keySet());
    for (Object key : names) {
      String name = String.valueOf(key);
      Object then = before.get(key);
      Object now = after.get(key);
      if (Objects.equals(then, now)) {
        continue;
      }
      if (then instanceof Map<?, ?> a && now instanceof Map<?, ?> b && !DataText.isRequest(b)) {
        compareFields(path + name + ".", a, b, changes);
      } else if (then instanceof List<?> a
          && now instanceof List<?> b
          && Math.max(data.of(a).length(), data.of(b).length()) > SHORT_LIST) {
        changes.add(path + name + " " + compareLists(a, b));
      } else {
        changes.add(path + brief(data.field(name, then)) + TO + brief(data.value(name, now)));
      }
    }
  }

  /** What lies between the items that the two lists begin and end with. */
  private String compareLists(List<?> before, List<?> after) {
    int start = common(before, after, 0, false);
    int end = common(before, after, start, true);
    List<?> lost = before.subList(start, before.size() - end);
    List<?> gained = after.subList(start, after.size() - end);
    return (lost.isEmpty() ? "" : "loses " + brief(data.of(lost)))
        + (lost.isEmpty() || gained.isEmpty() ? "" : " and ")
        + (gained.isEmpty() ? "" : "gains " + brief(data.of(gained)));
  }

  /** Of long texts, the stretch from the first part that differs to the last. */
  private static String compareTexts(String before, String after) {
    if (Math.max(before.length(), after.length()) <= SHORT_TEXT) {
      return before + TO + after;
    }
    List<String> then = parts(before);
    List<String> now = parts(after);
    List<String> changes = new ArrayList<>();
    if (then.size() == now.size()) {
      for (int i = 0; i < now.size(); i++) {
        if (!then.get(i).equals(now.get(i))) {
          changes.add(aroundDifference(then.get(i), now.get(i)));
        }
      }
      return String.join("; ", changes);
    }
    int start = common(then, now, 0, false);
    int end = common(then, now, start, true);
    return aroundDifference(
        String.join(", ", then.subList(start, then.size() - end)),
        String.join(", ", now.subList(start, now.size() - end)));
  }

  /** The text's clauses, or the fields of what a record's {@code toString} gives. */
  private static List<String> parts(String text) {
    String inner = text.replaceFirst("^\\w+[\\[{(](\\w+=.*)[\\]})]$", "$1");
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < inner.length(); i++) {
      char at = inner.charAt(i);
      depth += "([{".indexOf(at) >= 0 ? 1 : ")]}".indexOf(at) >= 0 ? -1 : 0;
      if (depth == 0 && (at == ',' || at == ';') && inner.startsWith(" ", i + 1)) {
        parts.add(inner.substring(start, i));
        start = i + 2;
      }
    }
    parts.add(inner.substring(start));
    return parts;
  }

  /** Two texts, of which long ones lose what they begin and end with, but for a little. */
  private static String aroundDifference(String before, String after) {
    if (Math.max(before.length(), after.length()) <= SHORT_TEXT) {
      return (before.isEmpty() ? "nothing" : before) + TO + (after.isEmpty() ? "nothing" : after);
    }
    List<String> then = before.codePoints().mapToObj(Character::toString).toList();
    List<String> now = after.codePoints().mapToObj(Character::toString).toList();
    int start = common(then, now, 0, false);
    int end = common(then, now, start, true);
    return excerpt(then, start, end) + TO + excerpt(now, start, end);
  }

  private static String excerpt(List<String> characters, int start, int end) {
    int from = start > SHORT_LIST ? start - SHORT_LIST / 2 : 0;
    int until = characters.size() - (end > SHORT_LIST ? end - SHORT_LIST / 2 : 0);
    return (from > 0 ? "..." : "")
        + brief(String.join("", characters.subList(from, until)))
        + (until < characters.size() ? "..." : "");
  }

  /** How many items two lists begin or end with, not counting their first {@code taken}. */
  private static int common(List<?> a, List<?> b, int taken, boolean fromEnd) {
    int same = 0;
    while (same < Math.min(a.size(), b.size()) - taken
        && Objects.equals(
            a.get(fromEnd ? a.size() - 1 - same : same),
            b.get(fromEnd ? b.size() - 1 - same : same))) {
      same++;
    }
    return same;
  }

  private static String brief(String text) {
    return Wording.clip(text, Wording.MAX_VALUE);
  }
}
