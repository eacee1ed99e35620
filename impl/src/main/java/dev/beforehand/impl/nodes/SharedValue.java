package dev.beforehand.impl.nodes;

import dev.beforehand.histories.util.PlainValues;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An object that a node has handed over and can still reach, with what it held at that moment. A
 * real network or disk would have taken a copy, so a later change makes the run untrue.
 *
 * @param view gives the part of the object that counts
 * @param content that part as plain data, when the object was handed over
 */
record SharedValue(Object value, Supplier<@Nullable Object> view, @Nullable Object content) {

  static SharedValue of(Object value) {
    return of(value, () -> value);
  }

  static SharedValue of(Object value, Supplier<@Nullable Object> view) {
    return new SharedValue(value, view, PlainValues.plain(view.get()));
  }

  boolean hasChanged() {
    return !Objects.equals(content, PlainValues.plain(view.get()));
  }
}
