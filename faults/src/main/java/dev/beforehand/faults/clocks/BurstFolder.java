package dev.beforehand.faults.clocks;

import dev.beforehand.impl.clocks.MutableClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Chooses the calls that a history shows. It leaves out the middle of a burst, but for what a
 * property could object to, so the history has the verdicts of the whole run.
 */
final class BurstFolder {
  private BurstFolder() {}

  /**
   * Shows each step's first and last stamps, its refusals, and its first stamp that does not rise.
   */
  static void showEndsAndFalls(List<ClockCall> calls, MutableClock<Object> clock) {
    ClockCall previous = null;
    int fallenStep = -1;
    for (ClockCall call : calls) {
      if (call.stamp == null) {
        call.shown = true;
        continue;
      }
      boolean begins = previous == null || previous.step != call.step || call.kind.hasTwoThreads();
      if (previous != null && !begins && fallenStep != call.step && !rises(clock, previous, call)) {
        fallenStep = call.step;
        begins = true;
      }
      call.shown |= begins;
      if (begins && previous != null) {
        previous.shown = true;
      }
      previous = call;
    }
    if (previous != null) {
      previous.shown = true;
    }
  }

  private static boolean rises(MutableClock<Object> clock, ClockCall earlier, ClockCall later) {
    return clock.compare(earlier.given(), later.given()) == MutableClock.Order.BEFORE;
  }

  /** Shows the first id that repeats another, and that other. */
  static void showFirstRepeat(List<ClockCall> given, MutableClock<Object> clock) {
    // Ids need have no hash code. Most come nearly sorted, which the sort is fast for.
    List<ClockCall> sorted = new ArrayList<>(given);
    sorted.sort((a, b) -> sign(clock.compare(a.given(), b.given())));
    ClockCall original = null;
    ClockCall repeat = null;
    Map<String, ClockCall> equals = new HashMap<>();
    for (int i = 1; i < sorted.size(); i++) {
      ClockCall before = sorted.get(i - 1);
      ClockCall call = sorted.get(i);
      if (clock.compare(before.given(), call.given()) != MutableClock.Order.EQUAL) {
        equals = equals.isEmpty() ? equals : new HashMap<>();
      } else if (repeat == null || call.endOrder < repeat.endOrder) {
        // A comparison may pass over a part of an id, such as its node.
        equals.putIfAbsent(ClockHistory.text(before.given()), before);
        ClockCall same = equals.get(ClockHistory.text(call.given()));
        original = same == null ? original : same;
        repeat = same == null ? repeat : call;
      }
    }
    Stream.of(original, repeat).filter(Objects::nonNull).forEach(call -> call.shown = true);
  }

  private static int sign(MutableClock.Order order) {
    return order == MutableClock.Order.BEFORE ? -1 : order == MutableClock.Order.AFTER ? 1 : 0;
  }

  /** Shows the stamps of each step that tell its earliest and its latest time. */
  static void showExtremeTimes(List<ClockCall> given, ToLongFunction<Object> times) {
    long[] told = given.stream().mapToLong(call -> times.applyAsLong(call.given())).toArray();
    for (int from = 0, to; from < told.length; from = to) {
      int earliest = from;
      int latest = from;
      for (to = from; to < told.length && given.get(to).step == given.get(from).step; to++) {
        earliest = told[to] < told[earliest] ? to : earliest;
        latest = told[to] >= told[latest] ? to : latest;
      }
      given.get(earliest).shown = true;
      given.get(latest).shown = true;
    }
  }
}
