package dev.beforehand.histories.logs;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.util.BacktrackingLimiter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what the text of a log's line means, by the {@code --event} options. Not thread-safe. */
final class EventRules {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w*)}");

  /** A part that is null is left to the line's own fields. */
  record Meaning(@Nullable EventType type, @Nullable String f, @Nullable LockMode mode) {}

  /** A text with placeholders, and the field that each gives, or "". */
  private record Template(
      Pattern pattern, List<String> fields, int literalLength, Meaning meaning) {}

  // Each text as it was given, and in lower case.
  private final Map<String, Meaning> exact = new HashMap<>();
  private final List<Template> templates = new ArrayList<>();
  private final BacktrackingLimiter limited = new BacktrackingLimiter("");

  EventRules(Map<String, String> events) {
    events.forEach(
        (text, meaning) -> {
          if (PLACEHOLDER.matcher(text).find()) {
            templates.add(template(text, meaning(meaning)));
          } else {
            exact.put(text, meaning(meaning));
            exact.putIfAbsent(text.toLowerCase(Locale.ROOT), meaning(meaning));
          }
        });
    // "Lock {key} acquired" also matches "Lock x not acquired", so the more exact text comes first.
    templates.sort(Comparator.comparingInt(Template::literalLength).reversed());
  }

  private static Meaning meaning(String text) {
    List<String> parts = new ArrayList<>(Arrays.asList(text.split(" *: *", -1)));
    EventType type = EventType.named(parts.get(0)).orElse(null);
    if (type != null) {
      parts.remove(0);
    }
    LockMode mode =
        Arrays.stream(LockMode.values())
            .filter(any -> parts.size() == 2 && any.name().equalsIgnoreCase(parts.get(1)))
            .findFirst()
            .orElse(null);
    if (parts.contains("") || parts.size() > (mode == null ? 1 : 2)) {
      throw new InputException(
          "'%s' is no event such as ok:acquire, ok:acquire:shared or crash; the types are %s"
              .formatted(text, List.of(EventType.values())));
    }
    return new Meaning(type, parts.isEmpty() ? null : parts.get(0), mode);
  }

  private static Template template(String text, Meaning meaning) {
    List<String> fields = PLACEHOLDER.matcher(text).results().map(found -> found.group(1)).toList();
    for (String field : fields) {
      if (!field.isEmpty() && !FieldMapping.FIELDS.contains(field)) {
        throw InputException.unknown("field", field, FieldMapping.FIELDS);
      }
    }
    List<String> literals = Arrays.stream(PLACEHOLDER.split(text, -1)).map(Pattern::quote).toList();
    int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;
    int length = PLACEHOLDER.matcher(text).replaceAll("").length();
    return new Template(
        Pattern.compile(String.join("(.*?)", literals), flags), fields, length, meaning);
  }

  /** What the text means, if anything. What its placeholders stand for goes to {@code fields}. */
  @Nullable Meaning match(String text, BiConsumer<String, String> fields) {
    Meaning meaning = exact.get(text);
    if (meaning == null && !exact.isEmpty()) {
      meaning = exact.get(text.strip().toLowerCase(Locale.ROOT));
    }
    for (int i = 0; meaning == null && i < templates.size(); i++) {
      Template template = templates.get(i);
      Matcher match = template.pattern.matcher(limited.goOnWith(text.strip()));
      if (match.matches()) {
        meaning = template.meaning;
        for (int group = 0; group < template.fields.size(); group++) {
          if (!template.fields.get(group).isEmpty()) {
            fields.accept(template.fields.get(group), match.group(group + 1).strip());
          }
        }
      }
    }
    return meaning;
  }

  /** An expression that finds any of the texts as whole words in a longer line. */
  static Pattern anywhere(Iterable<String> texts) {
    List<String> choices = new ArrayList<>(List.of("(?!)"));
    for (String text : texts) {
      Arrays.stream(PLACEHOLDER.split(text, -1))
          .map(String::strip)
          .filter(literal -> !literal.isEmpty())
          .max(Comparator.comparingInt(String::length))
          .ifPresent(longest -> choices.add(Pattern.quote(longest)));
    }
    return Pattern.compile(
        "(?<!\\w)(?:" + String.join("|", choices) + ")(?!\\w)",
        Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }
}
