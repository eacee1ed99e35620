package dev.beforehand.reports.svg;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds the path data ({@code d} attribute) of simple SVG shapes, rounded to whole pixels. */
public final class SvgPaths {
  private SvgPaths() {}

  public static String line(Point... points) {
    return line(List.of(points));
  }

  public static String line(List<Point> points) {
    return points.stream().map(Point::toString).collect(Collectors.joining("L", "M", ""));
  }

  public static String polygon(Point... corners) {
    return line(corners) + "Z";
  }

  public static String box(double left, double top, double right, double bottom) {
    return "M%sH%dV%dH%dZ"
        .formatted(new Point(left, top), Math.round(right), Math.round(bottom), Math.round(left));
  }

  /** A box whose right side is a point, for what goes on past the picture. */
  public static String pointingRight(double left, double top, double right, double bottom) {
    double shaft = Math.max(left, right - 10);
    return polygon(
        new Point(left, top),
        new Point(shaft, top),
        new Point(right, (top + bottom) / 2),
        new Point(shaft, bottom),
        new Point(left, bottom));
  }

  /** Like {@link #pointingRight}, where time runs down. */
  public static String pointingDown(double left, double top, double right, double bottom) {
    double shaft = Math.max(top, bottom - 16);
    return polygon(
        new Point(left, top),
        new Point(right, top),
        new Point(right, shaft),
        new Point((left + right) / 2, bottom),
        new Point(left, shaft));
  }

  /** A box with round ends; a circle if it is as wide as it is high. */
  public static String pill(Point centre, double width, int radius) {
    long straight = Math.max(0, Math.round(width) - 2L * radius);
    String arc = "a" + radius + " " + radius + " 0 0 1 0 ";
    String rightHalf = "h" + straight + arc + 2 * radius;
    String leftHalf = "h" + -straight + arc + -2 * radius;
    return "M" + centre.plus(-straight / 2.0, -radius) + rightHalf + leftHalf + "Z";
  }

  public static String circle(Point centre, int radius) {
    return pill(centre, 0, radius);
  }

  public static String diamond(Point at, int size) {
    return polygon(at.plus(0, -size), at.plus(size, 0), at.plus(0, size), at.plus(-size, 0));
  }

  public static String triangle(Point at, int size) {
    return polygon(at.plus(0, -size), at.plus(size, size), at.plus(-size, size));
  }

  public static String cross(Point at, int size) {
    return line(at.plus(-size, -size), at.plus(size, size))
        + line(at.plus(size, -size), at.plus(-size, size));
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
    return polygon(tip, base.plus(-dy, dx), base.plus(dy, -dx));
  }
}
