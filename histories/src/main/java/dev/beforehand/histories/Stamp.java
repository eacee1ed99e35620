package dev.beforehand.histories;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The value that a logical or physical clock gave an event. Stamps are immutable, and only stamps
 * of one kind can be compared.
 */
public sealed interface Stamp extends Comparable<Stamp> {

  /** Whether this is the smaller stamp in the clock's own order, which is partial for vectors. */
  default boolean isBefore(Stamp other) {
    return compareTo(other) < 0;
  }

  /** A total order that extends {@link #isBefore}. Vectors compare entry by entry, by name. */
  @Override
  int compareTo(Stamp other);

  /** A single number: a Lamport counter or a physical time. */
  record Scalar(long value) implements Stamp {
    @Override
    public int compareTo(Stamp other) {
      return Long.compare(value, ((Scalar) other).value);
    }

    @Override
    public String toString() {
      return Long.toString(value);
    }
  }

  /** Numbers compared in order, such as a physical time and a counter. */
  final class Hybrid implements Stamp {
    private final long[] parts;

    public Hybrid(long... parts) {
      this.parts = parts.clone();
    }

    public long[] parts() {
      return parts.clone();
    }

    public int size() {
      return parts.length;
    }

    public long part(int index) {
      return parts[index];
    }

    @Override
    public int compareTo(Stamp other) {
      return Arrays.compare(parts, ((Hybrid) other).parts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Hybrid hybrid && Arrays.equals(parts, hybrid.parts);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(parts);
    }

    @Override
    public String toString() {
      return Arrays.toString(parts);
    }
  }

  /**
   * Any other stamp of a recorded history: a string, a decimal, or a list of such. Strings compare
   * as text and lists in order.
   *
   * @param value a {@code String}, a {@code BigDecimal}, or a list of these. Any other number or
   *     stamp of numbers is converted
   */
  record Plain(Object value) implements Stamp {
    public Plain {
      value = convert(value);
    }

    private static Object convert(@Nullable Object value) {
      if (value instanceof String || value instanceof BigDecimal) {
        return value;
      } else if (value instanceof Number || value instanceof Scalar) {
        return new BigDecimal(value.toString());
      } else if (value instanceof Plain plain) {
        return plain.value;
      } else if (value instanceof Hybrid hybrid) {
        return Arrays.stream(hybrid.parts).mapToObj(BigDecimal::valueOf).toList();
      } else if (value instanceof List<?> parts) {
        return parts.stream().map(Plain::convert).toList();
      }
      throw new IllegalArgumentException("a stamp is a number, a string or an array of these");
    }

    @Override
    public int compareTo(Stamp other) {
      return compare(value, ((Plain) other).value);
    }

    private static int compare(Object a, Object b) {
      if (a instanceof BigDecimal left && b instanceof BigDecimal right) {
        return left.compareTo(right);
      } else if (a instanceof String left && b instanceof String right) {
        return left.compareTo(right);
      } else if (a instanceof List<?> left && b instanceof List<?> right) {
        return Arrays.compare(left.toArray(), right.toArray(), Plain::compare);
      }
      // Numbers come first and lists last.
      return a instanceof BigDecimal || b instanceof List ? -1 : 1;
    }

    @Override
    public String toString() {
      return value.toString();
    }
  }

  /** A counter for each process. A missing entry is 0. */
  final class Vector implements Stamp {
    // Sorted by name and free of zeros, so that equal vectors have equal fields.
    private final List<String> processes;
    private final long[] counts;

    /** The vector with these counts, all above 0, for these processes, which must be sorted. */
    public Vector(List<String> processes, long[] counts) {
      this.processes = List.copyOf(processes);
      this.counts = Arrays.copyOf(counts, processes.size());
      for (int i = 0; i < processes.size(); i++) {
        if (this.counts[i] <= 0
            || (i > 0 && processes.get(i - 1).compareTo(processes.get(i)) >= 0)) {
          throw new IllegalArgumentException("vector entries must be sorted and above 0: " + this);
        }
      }
    }

    /** The vector with these entries, none of which may be negative. */
    public static Vector of(Map<String, Long> entries) {
      SortedMap<String, Long> sorted = new TreeMap<>(entries);
      sorted.values().removeIf(count -> count == 0);
      long[] counts = new long[sorted.size()];
      int next = 0;
      for (long count : sorted.values()) {
        counts[next++] = count;
      }
      return new Vector(List.copyOf(sorted.keySet()), counts);
    }

    /** The processes whose entries are not 0, sorted. */
    public List<String> processes() {
      return processes;
    }

    /** The entries of {@link #processes}. */
    public long[] counts() {
      return counts.clone();
    }

    public long get(String process) {
      int index = Collections.binarySearch(processes, process);
      return index < 0 ? 0 : counts[index];
    }

    /** The entries that are not 0, sorted by process, as a map that the caller may change. */
    public Map<String, Long> entries() {
      Map<String, Long> entries = new TreeMap<>();
      for (int i = 0; i < counts.length; i++) {
        entries.put(processes.get(i), counts[i]);
      }
      return entries;
    }

    @Override
    public boolean isBefore(Stamp other) {
      Vector later = (Vector) other;
      for (int i = 0; i < counts.length; i++) {
        if (counts[i] > later.get(processes.get(i))) {
          return false;
        }
      }
      return !equals(later);
    }

    @Override
    public int compareTo(Stamp other) {
      Vector that = (Vector) other;
      for (int i = 0; i < Math.min(counts.length, that.counts.length); i++) {
        // The vector that names the earlier process has a count where the other has 0.
        int byName = that.processes.get(i).compareTo(processes.get(i));
        int order = byName != 0 ? byName : Long.compare(counts[i], that.counts[i]);
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(counts.length, that.counts.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Vector vector
          && Arrays.equals(counts, vector.counts)
          && processes.equals(vector.processes);
    }

    @Override
    public int hashCode() {
      return 31 * processes.hashCode() + Arrays.hashCode(counts);
    }

    @Override
    public String toString() {
      return entries().toString().replace('=', ':');
    }
  }
}
