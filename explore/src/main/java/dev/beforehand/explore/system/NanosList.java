package dev.beforehand.explore.system;

import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.MemoTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * An immutable list of durations or times, in which a place may be empty. Equal lists are one
 * object, which remembers the result of each operation on it.
 */
final class NanosList extends MemoTable<NanosList> {
  /** What an empty place holds. It is above every duration, as a deadline that never comes. */
  static final long ABSENT = Long.MAX_VALUE;

  /** All lists that one slot has had. The empty one has the id 0. */
  static final class NanosInterner {
    final ConcurrentInterner<List<Long>, NanosList> lists =
        new ConcurrentInterner<>((id, values) -> new NanosList(this, id, values));

    NanosInterner() {
      lists.intern(List.of());
    }
  }

  // A result is remembered under its operation, a place and a value, side by side in one long.
  private static final int SET = 0;
  private static final int CLEAR = 1;
  private static final int REMOVE = 2;
  private static final int COUNT_DOWN = 3;
  private static final int PLACE_BITS = 8;
  private static final int VALUE_SHIFT = PLACE_BITS + 2;

  final int id;

  /** The least value, or {@link #ABSENT}. */
  final long least;

  private final NanosInterner interner;
  private final long[] values;

  private NanosList(NanosInterner interner, int id, List<Long> values) {
    this.interner = interner;
    this.id = id;
    this.values = values.stream().mapToLong(Long::longValue).toArray();
    this.least = Arrays.stream(this.values).min().orElse(ABSENT);
  }

  int size() {
    return values.length;
  }

  long get(int place) {
    return place < values.length ? values[place] : ABSENT;
  }

  long getOrZero(int place) {
    return get(place) == ABSENT ? 0 : values[place];
  }

  NanosList with(int place, long value) {
    return value == ABSENT ? apply(CLEAR, place, 0) : apply(SET, place, value);
  }

  /** Like {@link #with}, for a list that is read by {@link #getOrZero}. */
  NanosList withUnlessZero(int place, long value) {
    return with(place, value == 0 ? ABSENT : value);
  }

  /** The list without a place, so that the later ones move up. */
  NanosList without(int place) {
    return apply(REMOVE, place, 0);
  }

  /**
   * These deadlines some time later. It makes no difference how long ago one has passed, so it
   * becomes 0.
   *
   * @param keepsOrder whether those that have passed become -1, -2 and so on instead, the oldest
   *     lowest
   */
  NanosList countedDown(long nanos, boolean keepsOrder) {
    return apply(COUNT_DOWN, keepsOrder ? 1 : 0, nanos);
  }

  private NanosList apply(int operation, int place, long value) {
    long key = value << VALUE_SHIFT | (long) place << 2 | operation;
    boolean fits = key >> VALUE_SHIFT == value && place >> PLACE_BITS == 0;
    NanosList known = fits ? lookup(key) : null;
    if (known != null) {
      return known;
    }
    NanosList result = interner.lists.intern(compute(operation, place, value));
    return fits ? putIfAbsent(key, result) : result;
  }

  private List<Long> compute(int operation, int place, long value) {
    List<Long> list = new ArrayList<>(Arrays.stream(values).boxed().toList());
    if (operation == COUNT_DOWN) {
      list.replaceAll(left -> left == ABSENT ? ABSENT : left - value);
      List<Long> passed = list.stream().filter(left -> left < 0).distinct().sorted().toList();
      list.replaceAll(
          left -> left >= 0 ? left : (long) place * (passed.indexOf(left) - passed.size()));
    } else if (operation == REMOVE) {
      list.remove(place);
    } else {
      list.addAll(Collections.nCopies(Math.max(0, place + 1 - list.size()), ABSENT));
      list.set(place, operation == SET ? value : ABSENT);
    }
    while (!list.isEmpty() && list.get(list.size() - 1) == ABSENT) {
      list.remove(list.size() - 1);
    }
    return list;
  }
}
