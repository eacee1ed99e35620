package dev.beforehand.reports;

import java.util.Comparator;

/**
 * A point on both axes of a diagram.
 *
 * @param place in the order of a {@link Chronicle}; a fraction lies between two events
 * @param time in nanoseconds, where the history has times
 */
record Moment(double place, long time) implements Comparable<Moment> {
  private static final Comparator<Moment> ORDER =
      Comparator.comparingDouble(Moment::place).thenComparingLong(Moment::time);

  @Override
  public int compareTo(Moment other) {
    return ORDER.compare(this, other);
  }
}
