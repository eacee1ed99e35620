package dev.beforehand.reports.story;

import java.util.Comparator;

/**
 * A point on both axes of a diagram.
 *
 * @param place in the order of a {@link DisplayOrder}; a fraction lies between two events
 * @param time in nanoseconds, where the history has times
 */
public record AxisPosition(double place, long time) implements Comparable<AxisPosition> {
  private static final Comparator<AxisPosition> ORDER =
      Comparator.comparingDouble(AxisPosition::place).thenComparingLong(AxisPosition::time);

  @Override
  public int compareTo(AxisPosition other) {
    return ORDER.compare(this, other);
  }
}
