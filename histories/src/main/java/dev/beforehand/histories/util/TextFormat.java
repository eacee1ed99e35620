package dev.beforehand.histories.util;

import java.util.List;
import java.util.Locale;

/** Numbers, plurals and shortened text for messages and reports, the same in every locale. */
public final class TextFormat {
  private TextFormat() {}

  /** The number with its thousands separated, as in "2,000". */
  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** The noun in the form that suits the number, as in "run", "runs" or "processes". */
  public static String plural(long number, String noun) {
    return noun + (number == 1 ? "" : noun.endsWith("s") ? "es" : "s");
  }

  /** The number and the noun, as in "1 run" or "2,000 runs". */
  public static String count(long number, String noun) {
    return number(number) + " " + plural(number, noun);
  }

  /** The items as a sentence lists them, as in "a, b and c". */
  public static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  /**
   * The text, cut to about {@code most} characters if it is longer. The middle is left out, since
   * similar names often differ only at their ends.
   */
  public static String clip(String text, int most) {
    if (text.codePointCount(0, text.length()) <= most) {
      return text;
    }
    int tail = Math.min(most / 3, 20);
    return text.substring(0, text.offsetByCodePoints(0, most - tail - 1))
        + "..."
        + text.substring(text.offsetByCodePoints(text.length(), -tail));
  }
}
