package dev.beforehand.checker.linear;

import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.util.TextFormat;
import org.jspecify.annotations.Nullable;

/** Names values and operations in sentences and labels. */
public final class ValueLabels {
  private static final int MAX_LENGTH = 48;

  private ValueLabels() {}

  public static String value(@Nullable Object value) {
    return clip(Phrases.value(value));
  }

  /** The text with its middle left out, if it is long. */
  public static String clip(String text) {
    return TextFormat.clip(text, MAX_LENGTH);
  }
}
