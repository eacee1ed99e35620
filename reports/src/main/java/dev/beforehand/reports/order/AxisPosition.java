package dev.beforehand.reports.order;

/**
 * A position in a history, both by the order of events and by time, so that a diagram can be drawn
 * by either. It need not be that of an event: a fault or a lease may end between two.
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
