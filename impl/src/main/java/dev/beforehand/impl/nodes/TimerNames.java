package dev.beforehand.impl.nodes;

import dev.beforehand.histories.util.Durations;
import java.util.Set;

/**
 * The search learns a node's time scales by the names of its timers, so a name stands for a kind of
 * wait and is used again.
 */
final class TimerNames {
  private TimerNames() {}

  /** Tells waits of one kind apart by the size of their delay. */
  static String withSize(String kind, long delayNanos) {
    long bound = Durations.MILLISECOND;
    while (bound <= delayNanos) {
      bound *= 10;
    }
    return kind + " under " + Durations.format(bound);
  }

  /** The name, with a number if it is taken. */
  static String free(String kind, Set<String> taken) {
    String name = kind;
    for (int number = 2; taken.contains(name); number++) {
      name = kind + " #" + number;
    }
    return name;
  }
}
