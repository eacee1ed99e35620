package dev.beforehand.histories;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.storage.Interner;
import dev.beforehand.histories.storage.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stamps of a history's events, all of one kind, stored and compared as plain numbers with no
 * object for each.
 */
final class StampColumn {
  // A scalar's value, or where another stamp starts in the pool.
  private final LongColumn slots = new LongColumn();
  // A hybrid's length or the id of a vector's list of names, followed by the stamp's numbers.
  private final LongColumn pool = new LongColumn();
  // The distinct lists of processes that the vectors name.
  private final Interner<List<String>> shapes = new Interner<>();
  // Once one stamp is a plain one, all are, and a slot is a place in this list.
  private final List<Stamp> plain = new ArrayList<>();
  private @Nullable String form;
  private int poolSize;
  private @Nullable Class<? extends Stamp> kind;

  @Nullable Class<? extends Stamp> kind() {
    return kind;
  }

  boolean has(int event) {
    return slots.get(event) != LongColumn.ABSENT;
  }

  /**
   * Stores the stamp of the latest event.
   *
   * @throws InputException if it cannot be compared with the earlier ones
   */
  void set(int event, Stamp stamp) {
    String own = formOf(stamp);
    if (form != null && !form.equals(own)) {
      throw new InputException(
          "mixed kinds of stamp: this clock is %s, but earlier ones are %s".formatted(own, form));
    }
    form = own;
    if (stamp instanceof Stamp.Plain || kind == Stamp.Plain.class) {
      for (int earlier = 0; kind != Stamp.Plain.class && earlier < event; earlier++) {
        if (has(earlier)) {
          setPlain(earlier, requireNonNull(get(earlier)));
        }
      }
      kind = Stamp.Plain.class;
      setPlain(event, stamp);
      return;
    }
    kind = stamp.getClass();
    if (stamp instanceof Stamp.Scalar scalar) {
      slots.set(event, scalar.value());
    } else if (stamp instanceof Stamp.Vector vector) {
      append(event, shapes.intern(vector.processes()), vector.counts());
    } else {
      long[] parts = ((Stamp.Hybrid) stamp).parts();
      append(event, parts.length, parts);
    }
  }

  private static String formOf(Stamp stamp) {
    Object value = stamp instanceof Stamp.Plain other ? other.value() : stamp;
    if (value instanceof Stamp.Scalar || value instanceof Number) {
      return "a number (Lamport)";
    }
    return value instanceof Stamp.Vector
        ? "an object (vector)"
        : value instanceof String ? "a string" : "an array (hybrid)";
  }

  private void setPlain(int event, Stamp stamp) {
    slots.set(event, plain.size());
    plain.add(new Stamp.Plain(stamp));
  }

  private void append(int event, int head, long[] numbers) {
    slots.set(event, poolSize);
    int at = poolSize;
    poolSize = Math.addExact(poolSize, numbers.length + 1);
    pool.set(at++, head);
    for (long number : numbers) {
      pool.set(at++, number);
    }
  }

  @Nullable Stamp get(int event) {
    long slot = slots.get(event);
    if (slot == LongColumn.ABSENT) {
      return null;
    }
    if (kind == Stamp.Scalar.class) {
      return new Stamp.Scalar(slot);
    }
    if (kind == Stamp.Plain.class) {
      return plain.get((int) slot);
    }
    int head = (int) pool.get((int) slot);
    boolean vector = kind == Stamp.Vector.class;
    long[] numbers = new long[vector ? shapes.get(head).size() : head];
    Arrays.setAll(numbers, i -> pool.get((int) slot + 1 + i));
    return vector ? new Stamp.Vector(shapes.get(head), numbers) : new Stamp.Hybrid(numbers);
  }

  /** {@link Stamp#isBefore} for two stamped events. */
  boolean isBefore(int a, int b) {
    if (kind == Stamp.Scalar.class) {
      return slots.get(a) < slots.get(b);
    }
    int left = (int) slots.get(a);
    int right = (int) slots.get(b);
    if (kind != Stamp.Vector.class) {
      return requireNonNull(get(a)).isBefore(requireNonNull(get(b)));
    }
    if (pool.get(left) != pool.get(right)) {
      return isBeforeWithOtherNames(left, right);
    }
    boolean smaller = false;
    for (int i = shapes.get((int) pool.get(left)).size(); i > 0; i--) {
      int order = Long.compare(pool.get(left + i), pool.get(right + i));
      if (order > 0) {
        return false;
      }
      smaller |= order < 0;
    }
    return smaller;
  }

  /** Both lists of names are sorted, so one pass finds each of the left's among the right's. */
  private boolean isBeforeWithOtherNames(int left, int right) {
    List<String> names = shapes.get((int) pool.get(left));
    List<String> others = shapes.get((int) pool.get(right));
    int at = 0;
    for (int i = 0; i < names.size(); i++, at++) {
      while (at < others.size() && !others.get(at).equals(names.get(i))) {
        at++;
      }
      if (at == others.size() || pool.get(left + 1 + i) > pool.get(right + 1 + at)) {
        return false;
      }
    }
    return true;
  }
}
