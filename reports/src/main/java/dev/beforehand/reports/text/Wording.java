package dev.beforehand.reports.text;

import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Formats names, values, lists and sentences for reports. Users' text is cut to a bounded length
 * here, and its control characters are made visible.
 */
public final class Wording {
  /** A longer value is cut in the middle. */
  public static final int MAX_VALUE = 120;

  private static final int MAX_SENTENCE = 1_000;

  // Controls, halves of pairs, line separators, changes of direction, and what XML forbids.
  private static final Pattern UNSAFE =
      Pattern.compile(
          "[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FFFE}\\x{FFFF}]");

  private Wording() {}

  /** A process, operation or key. */
  public static String name(String name) {
    return clip(name, Phrases.MAX_NAME);
  }

  /** A process in a sentence, where a bare number would not read as one. */
  public static String process(String name) {
    return safe(Phrases.process(name));
  }

  public static String value(@Nullable Object value) {
    return clip(PlainValues.text(value), MAX_VALUE);
  }

  /** Data in a sentence, as {@link DataText} puts it. */
  public static String data(@Nullable Object value) {
    return clip(DataText.PLAIN.of(PlainValues.plain(value)), MAX_VALUE);
  }

  /** A clause that the checker, a recorder or a protocol wrote. */
  public static String clause(String text) {
    return clip(text, MAX_SENTENCE);
  }

  /** The clause with a full stop. Names keep their case, since p1 and P1 may differ. */
  public static String sentence(String clause) {
    String text =
        clause.startsWith("process ") || clause.startsWith("the ") ? capital(clause) : clause;
    return text.endsWith(".") ? text : text + ".";
  }

  public static String capital(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  /** Such as "a, b and c". A long list ends with how many more there are. */
  public static String list(List<String> items) {
    int most = 6;
    if (items.size() > most + 1) {
      return String.join(", ", items.subList(0, most)) + " and " + (items.size() - most) + " more";
    }
    return TextFormat.list(items);
  }

  /** One line of users' text, with anything that a terminal would act on made visible. */
  public static String safe(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  private static String escape(char character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(character);
    };
  }

  /** The safe text in about {@code most} characters. */
  public static String clip(String text, int most) {
    return safe(TextFormat.clip(text, most));
  }
}
