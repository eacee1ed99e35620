package dev.beforehand.threads.runtime;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The monitors that one simulated thread has entered, and the one that it waits on or for. */
final class HeldMonitors {
  private @Nullable Object[] entered = new Object[4];
  private int depth;

  /** The monitor that it has given up in {@link Object#wait}, until it has that again. */
  @Nullable Object released;

  /** The monitor that it cannot enter yet. */
  @Nullable Object wanted;

  void push(Object monitor) {
    if (depth == entered.length) {
      entered = Arrays.copyOf(entered, 2 * depth);
    }
    entered[depth++] = monitor;
  }

  @Nullable Object pop() {
    return depth == 0 ? null : entered[--depth];
  }

  boolean holds(Object monitor) {
    for (int i = 0; i < depth; i++) {
      if (entered[i] == monitor) {
        return monitor != released;
      }
    }
    return false;
  }

  boolean holdsAny() {
    for (int i = 0; i < depth; i++) {
      if (entered[i] != released) {
        return true;
      }
    }
    return false;
  }
}
