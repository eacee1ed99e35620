package dev.beforehand.reports.svg;

/** A place on a canvas, in pixels from the top left. */
public record Point(double x, double y) {

  public Point plus(double dx, double dy) {
    return new Point(x + dx, y + dy);
  }

  /** The point this share of the way to the other. */
  public Point toward(Point other, double share) {
    return plus((other.x - x) * share, (other.y - y) * share);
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
