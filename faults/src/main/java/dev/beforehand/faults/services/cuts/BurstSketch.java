package dev.beforehand.faults.services.cuts;

import dev.beforehand.faults.services.session.Credentials;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Words a burst of bytes for people, and for telling one request from another. Bytes may carry
 * credentials, so it gives only the run's key, short numbers and words that look like commands.
 */
final class BurstSketch {
  static final String KEY = "<key>";
  private static final String GAP = "…";
  private static final int MAX_LENGTH = 70;
  private static final Pattern WORD = Pattern.compile("[!-~]{2,}|(?<![!-~])[0-9](?![!-~])");
  private static final Pattern TLS_RECORD = Pattern.compile("[\\x14-\\x17]\\x03[\\x00-\\x04]");
  private static final Pattern LENGTH_PREFIX = Pattern.compile("[*$]\\d+");
  private static final Pattern FIRST_WORD = Pattern.compile("[+-]?[A-Z]{2,12}");
  private static final Pattern HARMLESS =
      Pattern.compile(
          "[A-Z]{2,3}|[:$]?-?\\d{1,3}|(?i:acquire|release|renew|extend|lock|unlock|get|set|del|delete"
              + "|insert|update|select|where|begin|commit|rollback|eval|evalsha|ok|yes|no|true|false)");

  private BurstSketch() {}

  /** Such as {@code SET <key> … NX PX …}. It is empty if no word may be shown. */
  static String of(byte[] bytes, String key) {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    if (TLS_RECORD.matcher(text).lookingAt() || Credentials.mayBeIn(text)) {
      return "";
    }
    List<String> words = new ArrayList<>();
    for (Matcher found = WORD.matcher(text); found.find(); ) {
      String word = found.group();
      boolean command =
          HARMLESS.matcher(word).matches()
              || (words.isEmpty() && FIRST_WORD.matcher(word).matches());
      String shown = word.contains(key) ? KEY : command ? word : GAP;
      boolean repeats = !words.isEmpty() && words.get(words.size() - 1).equals(shown);
      if (!repeats && !LENGTH_PREFIX.matcher(word).matches()) {
        words.add(shown);
      }
    }
    String sketch = String.join(" ", words);
    if (sketch.length() > MAX_LENGTH) {
      int head = sketch.lastIndexOf(' ', MAX_LENGTH / 2);
      int tail = sketch.indexOf(' ', sketch.length() - MAX_LENGTH / 2);
      sketch =
          (sketch.substring(0, head) + " " + GAP + sketch.substring(tail))
              .replaceAll("(… )+…", GAP);
    }
    return sketch.equals(GAP) ? "" : sketch;
  }

  /** What the sketches of one request have in common, whatever its numbers. */
  static String shape(String sketch) {
    return sketch.replaceAll("[^A-Za-z<>]", "");
  }

  static boolean namesKey(String sketch) {
    return sketch.contains(KEY);
  }
}
