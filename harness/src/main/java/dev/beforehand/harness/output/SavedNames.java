package dev.beforehand.harness.output;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Translates between constants and the words that stand for them in saved files, so that renaming
 * one cannot change a format.
 */
public final class SavedNames {
  private SavedNames() {}

  /** The constant of this word, in any letter case, or null if there is none. */
  public static <T> @Nullable T lookUp(Map<String, T> words, @Nullable String word) {
    return words.keySet().stream()
        .filter(any -> any.equalsIgnoreCase(word))
        .findFirst()
        .map(words::get)
        .orElse(null);
  }

  public static <T> String nameOf(Map<String, T> words, T constant) {
    return words.keySet().stream()
        .filter(word -> constant.equals(words.get(word)))
        .findFirst()
        .orElseThrow();
  }
}
