package dev.beforehand.reports.svg;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Collects the marks of a drawing, and keeps labels off each other. */
public final class Canvas {
  /** From the back to the front. */
  public enum Layer {
    BANDS,
    BARS,
    LINES,
    NODES,
    LABELS,
    /** What stays in view, over all else, while a wide drawing scrolls. */
    NAMES
  }

  private record BoundingRectangle(double left, double top, double right, double bottom) {
    boolean meets(BoundingRectangle other) {
      return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }

    boolean hides(LineSegment line) {
      Point a = line.from;
      Point b = line.to;
      BoundingRectangle bounds =
          new BoundingRectangle(
              Math.min(a.x(), b.x()),
              Math.min(a.y(), b.y()),
              Math.max(a.x(), b.x()),
              Math.max(a.y(), b.y()));
      // The line passes through if the corners of a diagonal lie on both sides of it.
      return meets(bounds)
          && (line.side(left, top) * line.side(right, bottom) < 0
              || line.side(left, bottom) * line.side(right, top) < 0);
    }
  }

  private record LineSegment(Point from, Point to) {
    double side(double x, double y) {
      return (to.x() - from.x()) * (y - from.y()) - (to.y() - from.y()) * (x - from.x());
    }
  }

  public final int width;
  final int height;
  private final Map<Layer, List<Drawing.Mark>> layers = new EnumMap<>(Layer.class);
  private final List<BoundingRectangle> taken = new ArrayList<>();
  private final List<LineSegment> lines = new ArrayList<>();
  private final Set<LegendSymbol> symbols = EnumSet.noneOf(LegendSymbol.class);
  private int step;
  private int origin;
  private String tip = "";

  public Canvas(double width, double height) {
    this.width = (int) Math.ceil(width);
    this.height = (int) Math.ceil(height);
  }

  /** Draws marks that belong to a step, or to a message from step {@code from} to it. */
  public void forStep(int from, int number, String hint, Runnable drawing) {
    origin = from;
    step = number;
    tip = hint;
    drawing.run();
    origin = 0;
    step = 0;
    tip = "";
  }

  public void shape(Layer layer, String css, String path) {
    add(layer, new Drawing.Mark(css, path, 0, 0, "", step, origin, tip));
  }

  /** Draws a shape that the legend explains. */
  public void shape(Layer layer, LegendSymbol symbol, String path) {
    symbols.add(symbol);
    shape(layer, symbol.css(), path);
  }

  /** Draws a line that ends as arrows of its kind do. */
  public void arrow(LegendSymbol symbol, List<Point> points) {
    Point tip = points.get(points.size() - 1);
    Point tail = points.get(points.size() - 2);
    List<Point> shaft = new ArrayList<>(points);
    String end = "end " + symbol.css();
    switch (symbol) {
      case LOST -> shape(Layer.NODES, end, SvgPaths.cross(tip, 6));
      case UNHEARD -> shape(Layer.NODES, end, SvgPaths.line(tip.plus(0, -7), tip.plus(0, 7)));
      case IN_FLIGHT, CROPPED -> {}
      default -> {
        shaft.set(shaft.size() - 1, tip.advance(tail, 8));
        shape(Layer.NODES, "head " + symbol.css(), SvgPaths.head(tail, tip));
      }
    }
    if (symbol == LegendSymbol.LOST || symbol == LegendSymbol.UNHEARD) {
      reserve(tip, 16, 16);
    }
    for (int i = 1; i < points.size(); i++) {
      avoid(points.get(i - 1), points.get(i));
    }
    shape(Layer.LINES, symbol, SvgPaths.through(shaft));
    if (symbol == LegendSymbol.DUPLICATE) {
      shape(Layer.LINES, "core", SvgPaths.through(shaft));
    }
  }

  /** Keeps later labels off a line, where they have the choice. */
  public void avoid(Point from, Point to) {
    lines.add(new LineSegment(from, to));
  }

  /** Keeps later labels off a box around this centre. */
  public void reserve(Point centre, double wide, double high) {
    taken.add(around(centre, wide, high));
  }

  /** Writes text around a centre, in room that the caller has made for it. */
  public void text(String css, FontMetrics font, Point centre, String text) {
    reserve(centre, font.width(text), font.lineHeight);
    write(Layer.LABELS, css + " middle", centre, text);
  }

  /** Writes text from a point on, in room that the caller has made for it. */
  public void textFrom(String css, FontMetrics font, Point start, String text) {
    reserve(start.plus(font.width(text) / 2, 0), font.width(text), font.lineHeight);
    write(Layer.LABELS, css, start, text);
  }

  /** Writes the name of a lane from a point on. */
  public void laneName(String css, Point start, String name) {
    reserve(start, 2 * FontMetrics.BOLD.width(name), FontMetrics.BOLD.lineHeight);
    write(Layer.NAMES, css + " pinned", start, name);
  }

  /**
   * Writes a label around the free one of these centres that hides the fewest lines, the first of
   * equals, and says whether one was free.
   */
  public boolean label(String css, FontMetrics font, List<Point> centres, String text) {
    Function<Point, BoundingRectangle> box =
        centre -> around(centre, font.width(text) + 4, font.lineHeight);
    Optional<Point> best =
        centres.stream()
            .filter(centre -> isFree(box.apply(centre)))
            .min(
                Comparator.comparingLong(
                    centre -> lines.stream().filter(box.apply(centre)::hides).count()));
    best.ifPresent(centre -> text(css + " halo", font, centre, text));
    return best.isPresent();
  }

  private boolean isFree(BoundingRectangle box) {
    boolean inside = box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height;
    return inside && taken.stream().noneMatch(box::meets);
  }

  private void write(Layer layer, String css, Point at, String text) {
    long baseline = Math.round(at.y() + 4);
    add(layer, new Drawing.Mark(css, "", Math.round(at.x()), baseline, text, step, origin, tip));
  }

  private static BoundingRectangle around(Point centre, double wide, double high) {
    return new BoundingRectangle(
        centre.x() - wide / 2, centre.y() - high / 2, centre.x() + wide / 2, centre.y() + high / 2);
  }

  private void add(Layer layer, Drawing.Mark mark) {
    layers.computeIfAbsent(layer, any -> new ArrayList<>()).add(mark);
  }

  public Drawing finish(String title) {
    return new Drawing(
        title, width, height, layers.values().stream().flatMap(List::stream).toList(), symbols);
  }
}
