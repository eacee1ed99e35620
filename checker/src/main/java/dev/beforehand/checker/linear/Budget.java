package dev.beforehand.checker.linear;

import java.time.Duration;

/**
 * What the search of one history may spend before its verdict is unknown.
 *
 * @param bytes the memory for the orders that the search keeps in mind, beside the history itself
 */
public record Budget(Duration time, long bytes) {

  /** One minute, and half of the heap. */
  public static Budget standard() {
    return new Budget(Duration.ofMinutes(1), Runtime.getRuntime().maxMemory() / 2);
  }
}
