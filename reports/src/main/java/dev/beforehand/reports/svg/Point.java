package dev.beforehand.reports.svg;

import java.util.stream.DoubleStream;

/** A place on a canvas, in pixels from the top left. */
public record Point(double x, double y) {

  public Point plus(double dx, double dy) {
    return new Point(x + dx, y + dy);
  }

  /** The point this share of the way to the other. */
  public Point toward(Point other, double share) {
    return plus((other.x - x) * share, (other.y - y) * share);
  }

  /** The points at these shares of the way to the other. */
  public Point[] along(Point other, double... shares) {
    return DoubleStream.of(shares).mapToObj(share -> toward(other, share)).toArray(Point[]::new);
  }

  /** The point this many pixels nearer to the other. */
  public Point advance(Point other, double pixels) {
    return toward(other, pixels / Math.max(1, Math.hypot(other.x - x, other.y - y)));
  }

  @Override
  public String toString() {
    return Math.round(x) + " " + Math.round(y);
  }
}
