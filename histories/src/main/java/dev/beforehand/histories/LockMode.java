package dev.beforehand.histories;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a read-write lock is asked for. In a history it is the field {@code mode}. */
public enum LockMode {
  /** The holder is alone, as a writer is. */
  EXCLUSIVE,
  /** Others may hold the lock in this mode too, as readers do. */
  SHARED;

  static final String FIELD = "mode";

  /** The mode that an event gives, if it gives one. */
  public static @Nullable LockMode of(History history, int event) {
    for (Map.Entry<String, @Nullable Object> field : history.extra(event).entrySet()) {
      if (field.getKey().equalsIgnoreCase(FIELD) && field.getValue() instanceof String text) {
        for (LockMode mode : values()) {
          if (mode.name().equalsIgnoreCase(text.strip())) {
            return mode;
          }
        }
      }
    }
    return null;
  }

  /** The name in a history: {@code exclusive} or {@code shared}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
