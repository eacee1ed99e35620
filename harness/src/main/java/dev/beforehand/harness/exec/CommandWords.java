package dev.beforehand.harness.exec;

import dev.beforehand.histories.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a command into words. Quotes and backslashes work as in a shell, and nothing else does.
 */
public final class CommandWords {
  private static final Pattern PART =
      Pattern.compile(
          "(?<space>\\s+)|'(?<single>[^']*)'|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(?<escaped>.)|[^\\s'\"\\\\]+",
          Pattern.DOTALL);

  private CommandWords() {}

  public static List<String> split(String command) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    Matcher part = PART.matcher(command);
    for (int at = 0; at < command.length(); at = part.end()) {
      if (!part.region(at, command.length()).lookingAt()) {
        throw new InputException("a quote or backslash is left open in the command: " + command);
      }
      if (part.group("space") == null) {
        word = (word == null ? new StringBuilder() : word).append(text(part));
      }
      if (word != null && (part.group("space") != null || part.end() == command.length())) {
        words.add(word.toString());
        word = null;
      }
    }
    return words;
  }

  private static String text(Matcher part) {
    if (part.group("double") != null) {
      return part.group("double").replaceAll("\\\\([\"\\\\])", "$1");
    }
    if (part.group("single") != null) {
      return part.group("single");
    }
    return part.group("escaped") != null ? part.group("escaped") : part.group();
  }
}
