package dev.beforehand.reports;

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
final class Canvas {
  /** From the back to the front. */
  enum Layer {
    BANDS,
    BARS,
    LINES,
    NODES,
    LABELS,
    /** What stays in view, over all else, while a wide drawing scrolls. */
    NAMES
  }

  private record Box(double left, double top, double right, double bottom) {
    boolean meets(Box other) {
      return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }

    boolean hides(Line line) {
      Point a = line.from;
      Point b = line.to;
      Box bounds =
          new Box(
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

  private record Line(Point from, Point to) {
    double side(double x, double y) {
      return (to.x() - from.x()) * (y - from.y()) - (to.y() - from.y()) * (x - from.x());
    }
  }

  final int width;
  final int height;
  private final Map<Layer, List<Drawing.Mark>> layers = new EnumMap<>(Layer.class);
  private final List<Box> taken = new ArrayList<>();
  private final List<Line> lines = new ArrayList<>();
  private final Set<Symbol> symbols = EnumSet.noneOf(Symbol.class);
  private int step;
  private int origin;
  private String tip = "";

  Canvas(double width, double height) {
    this.width = (int) Math.ceil(width);
    this.height = (int) Math.ceil(height);
  }

  /** Draws marks that belong to a step, or to a message from step {@code from} to it. */
  void about(int from, int number, String hint, Runnable drawing) {
    origin = from;
    step = number;
    tip = hint;
    drawing.run();
    origin = 0;
    step = 0;
    tip = "";
  }

  void shape(Layer layer, String css, String path) {
    add(layer, new Drawing.Mark(css, path, 0, 0, "", step, origin, tip));
  }

  /** Draws a shape that the legend explains. */
  void shape(Layer layer, Symbol symbol, String path) {
    symbols.add(symbol);
    shape(layer, symbol.css(), path);
  }

  /** Draws a line that ends as arrows of its kind do. */
  void arrow(Symbol symbol, List<Point> points) {
    Point tip = points.get(points.size() - 1);
    Point tail = points.get(points.size() - 2);
    List<Point> shaft = new ArrayList<>(points);
    String end = "end " + symbol.css();
    switch (symbol) {
      case LOST -> shape(Layer.NODES, end, Shapes.cross(tip, 6));
      case UNHEARD -> shape(Layer.NODES, end, Shapes.line(tip.plus(0, -7), tip.plus(0, 7)));
      case IN_FLIGHT, CROPPED -> {}
      default -> {
        shaft.set(shaft.size() - 1, tip.advance(tail, 8));
        shape(Layer.NODES, "head " + symbol.css(), Shapes.head(tail, tip));
      }
    }
    if (symbol == Symbol.LOST || symbol == Symbol.UNHEARD) {
      reserve(tip, 16, 16);
    }
    for (int i = 1; i < points.size(); i++) {
      avoid(points.get(i - 1), points.get(i));
    }
    shape(Layer.LINES, symbol, Shapes.through(shaft));
    if (symbol == Symbol.DUPLICATE) {
      shape(Layer.LINES, "core", Shapes.through(shaft));
    }
  }

  /** Keeps later labels off a line, where they have the choice. */
  void avoid(Point from, Point to) {
    lines.add(new Line(from, to));
  }

  /** Keeps later labels off a box around this centre. */
  void reserve(Point centre, double wide, double high) {
    taken.add(around(centre, wide, high));
  }

  /** Writes text around a centre, in room that the caller has made for it. */
  void text(String css, Type type, Point centre, String text) {
    reserve(centre, type.width(text), type.lineHeight);
    write(Layer.LABELS, css + " middle", centre, text);
  }

  /** Writes text from a point on, in room that the caller has made for it. */
  void textFrom(String css, Type type, Point start, String text) {
    reserve(start.plus(type.width(text) / 2, 0), type.width(text), type.lineHeight);
    write(Layer.LABELS, css, start, text);
  }

  /** Writes the name of a lane from a point on. */
  void pin(String css, Point start, String name) {
    reserve(start, 2 * Type.BOLD.width(name), Type.BOLD.lineHeight);
    write(Layer.NAMES, css + " pinned", start, name);
  }

  /**
   * Writes a label around the free one of these centres that hides the fewest lines, the first of
   * equals, and says whether one was free.
   */
  boolean label(String css, Type type, List<Point> centres, String text) {
    Function<Point, Box> box = centre -> around(centre, type.width(text) + 4, type.lineHeight);
    Optional<Point> best =
        centres.stream()
            .filter(centre -> isFree(box.apply(centre)))
            .min(
                Comparator.comparingLong(
                    centre -> lines.stream().filter(box.apply(centre)::hides).count()));
    best.ifPresent(centre -> text(css + " halo", type, centre, text));
    return best.isPresent();
  }

  private boolean isFree(Box box) {
    boolean inside = box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height;
    return inside && taken.stream().noneMatch(box::meets);
  }

  private void write(Layer layer, String css, Point at, String text) {
    long baseline = Math.round(at.y() + 4);
    add(layer, new Drawing.Mark(css, "", Math.round(at.x()), baseline, text, step, origin, tip));
  }

  private static Box around(Point centre, double wide, double high) {
    return new Box(
        centre.x() - wide / 2, centre.y() - high / 2, centre.x() + wide / 2, centre.y() + high / 2);
  }

  private void add(Layer layer, Drawing.Mark mark) {
    layers.computeIfAbsent(layer, any -> new ArrayList<>()).add(mark);
  }

  Drawing finish(String title) {
    return new Drawing(
        title, width, height, layers.values().stream().flatMap(List::stream).toList(), symbols);
  }
}
