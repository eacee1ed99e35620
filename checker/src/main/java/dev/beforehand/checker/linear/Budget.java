package dev.beforehand.checker.linear;

import java.time.Duration;

/**
 * The time and memory that the linearizability search of one history may use before its verdict is
 * unknown.
 *
 * @param bytes the memory for the search's configurations, beside the history itself
 */
public record Budget(Duration time, long bytes) {

  /** One minute, and half of the heap. */
  public static Budget standard() {
    return new Budget(Duration.ofMinutes(1), Runtime.getRuntime().maxMemory() / 2);
  }
}
