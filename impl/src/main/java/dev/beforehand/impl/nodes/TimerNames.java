package dev.beforehand.impl.nodes;

import dev.beforehand.histories.util.Durations;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The search learns a node's time scales by the names of its timers, so a name stands for a kind of
 * wait and is used again.
 */
final class TimerNames {
  private record Numbered(BitSet numbersOfKind, int number) {}

  private final Map<String, BitSet> numbers = new HashMap<>();
  private final Map<String, Numbered> taken = new HashMap<>();

  /** Tells waits of one kind apart by the size of their delay. */
  static String withSize(String kind, long delayNanos) {
    long bound = Durations.MILLISECOND;
    while (bound <= delayNanos) {
      bound *= 10;
    }
    return kind + " under " + Durations.format(bound);
  }

  /**
   * Takes the name of a kind, or if that is taken, the name with the lowest number that is free.
   */
  String take(String kind) {
    BitSet ofKind = numbers.computeIfAbsent(kind, any -> new BitSet());
    int number = ofKind.nextClearBit(1);
    ofKind.set(number);
    String name = number == 1 ? kind : kind + " #" + number;
    taken.put(name, new Numbered(ofKind, number));
    return name;
  }

  /** Frees a name, if it is one that is taken. */
  void release(@Nullable String name) {
    Numbered numbered = taken.remove(name);
    if (numbered != null) {
      numbered.numbersOfKind().clear(numbered.number());
    }
  }
}
