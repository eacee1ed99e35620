package dev.beforehand.reports.svg;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** SVG path data. */
public final class SvgPaths {
  private SvgPaths() {}

  public static String line(Point from, Point to) {
    return "M" + from + "L" + to;
  }

  public static String through(List<Point> points) {
    return points.stream().map(Point::toString).collect(Collectors.joining("L", "M", ""));
  }

  public static String box(double left, double top, double right, double bottom) {
    return "M%sH%dV%dH%dZ"
        .formatted(new Point(left, top), Math.round(right), Math.round(bottom), Math.round(left));
  }

  /** A box with round ends; a circle if it is as wide as it is high. */
  public static String pill(Point centre, double width, int radius) {
    long straight = Math.max(0, Math.round(width) - 2L * radius);
    String arc = "a" + radius + " " + radius + " 0 0 1 0 ";
    return "M"
        + centre.plus(-straight / 2.0, -radius)
        + "h"
        + straight
        + arc
        + 2 * radius
        + "h"
        + -straight
        + arc
        + -2 * radius
        + "Z";
  }

  public static String circle(Point centre, int radius) {
    return pill(centre, 0, radius);
  }

  public static String diamond(Point centre, int radius) {
    return through(
            List.of(
                centre.plus(0, -radius),
                centre.plus(radius, 0),
                centre.plus(0, radius),
                centre.plus(-radius, 0)))
        + "Z";
  }

  public static String triangle(Point centre, int radius) {
    return through(
            List.of(
                centre.plus(0, -radius), centre.plus(radius, radius), centre.plus(-radius, radius)))
        + "Z";
  }

  public static String cross(Point centre, int radius) {
    return line(centre.plus(-radius, -radius), centre.plus(radius, radius))
        + line(centre.plus(radius, -radius), centre.plus(-radius, radius));
  }

  /** Short upright strokes in a row. */
  public static String ticks(IntStream xs, double y) {
    return xs.mapToObj(x -> "M" + new Point(x, y - 3) + "v6").collect(Collectors.joining());
  }

  /** The head of an arrow that comes from {@code tail}. */
  static String head(Point tail, Point tip) {
    Point base = tip.advance(tail, 10);
    double dx = (tip.x() - base.x()) * 0.42;
    double dy = (tip.y() - base.y()) * 0.42;
    return through(List.of(tip, base.plus(-dy, dx), base.plus(dy, -dx))) + "Z";
  }
}
