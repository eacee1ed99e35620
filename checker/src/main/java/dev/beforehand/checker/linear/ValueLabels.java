package dev.beforehand.checker.linear;

import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.util.TextFormat;
import org.jspecify.annotations.Nullable;

/** Writes a model's values and states short enough for a sentence or a label. */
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
