package dev.beforehand.checker.linear;

import dev.beforehand.checker.Phrases;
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
    if (text.codePointCount(0, text.length()) <= MAX_LENGTH) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, MAX_LENGTH / 3))
        + "…"
        + text.substring(text.offsetByCodePoints(text.length(), -MAX_LENGTH * 2 / 3));
  }

  /** Such as "write 3" or "read → 2". */
  public static String label(Call call, boolean isRead) {
    if (call.returned() && isRead && !call.f().equals("cas")) {
      return call.f() + " → " + value(call.result());
    }
    String asked = call.argument() == null ? call.f() : call.f() + " " + value(call.argument());
    boolean echoes = call.result() == null || call.result().equals(call.argument());
    return echoes ? asked : asked + " → " + value(call.result());
  }
}
