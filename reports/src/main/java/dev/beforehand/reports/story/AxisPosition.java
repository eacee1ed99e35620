package dev.beforehand.reports.story;

/**
 * A point on both axes of a diagram.
 *
 * @param place in the order of a {@link DisplayOrder}; a fraction lies between two events
 * @param time in nanoseconds, where the history has times
 */
public record AxisPosition(double place, long time) implements Comparable<AxisPosition> {

  @Override
  public int compareTo(AxisPosition other) {
    return place == other.place
        ? Long.compare(time, other.time)
        : Double.compare(place, other.place);
  }
}
