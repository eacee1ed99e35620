package dev.beforehand.reports.svg;

import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Collects the shapes and text of one SVG drawing, and places labels so that none overlap. */
public final class Canvas {
  /** The order of painting, from the back to the front. */
  public enum Layer {
    BANDS,
    BARS,
    LINES,
    NODES,
    LABELS,
    /** What stays in view, over all else, while a wide drawing scrolls. */
    NAMES
  }

  /** What has been drawn so far. A canvas shares it with those from {@link #forStep}. */
  private static final class DrawnSoFar {
    final Map<Layer, List<Drawing.Mark>> layers = new EnumMap<>(Layer.class);
    final List<Rectangle2D> reserved = new ArrayList<>();
    final List<Line2D> lines = new ArrayList<>();
    final Set<LegendSymbol> symbols = EnumSet.noneOf(LegendSymbol.class);
  }

  final int width;
  private final int height;
  private final DrawnSoFar content;
  private final Drawing.MarkOwner owner;

  public Canvas(double width, double height) {
    this(width, height, new DrawnSoFar(), new Drawing.MarkOwner(0, 0, ""));
  }

  private Canvas(double width, double height, DrawnSoFar content, Drawing.MarkOwner owner) {
    this.width = (int) Math.ceil(width);
    this.height = (int) Math.ceil(height);
    this.content = content;
    this.owner = owner;
  }

  /** Draws on this canvas, with marks that belong to a step (0 for none) and show a tooltip. */
  public Canvas forStep(int step, String tip) {
    return forMessage(step, step, tip);
  }

  /** Like {@link #forStep}, for a message from one step to another, or to none that is shown. */
  public Canvas forMessage(int from, int to, String tip) {
    return new Canvas(
        width, height, content, new Drawing.MarkOwner(to == 0 ? from : to, from, tip));
  }

  public void shape(Layer layer, String css, String path) {
    add(layer, new Drawing.Mark(css, path, 0, 0, "", owner));
  }

  /** Draws a shape that the legend explains. */
  public void shape(Layer layer, LegendSymbol symbol, String path) {
    content.symbols.add(symbol);
    shape(layer, symbol.css(), path);
  }

  /** Draws the background of a row or lane across the canvas. Every other one is shaded. */
  public void stripe(int index, double top, double bottom) {
    shape(Layer.BANDS, index % 2 == 0 ? "row even" : "row", SvgPaths.box(0, top, width, bottom));
  }

  /** Draws a line of a plot's grid, and its value if there is room for that. */
  public void gridLine(Point from, Point to, String value, Point valueCentre) {
    shape(Layer.BANDS, "rule", SvgPaths.line(from, to));
    label(TextStyle.TAG, value, valueCentre);
  }

  /** Draws a line through the points, with the ending that its symbol has. */
  public void arrow(LegendSymbol symbol, Point... points) {
    Point[] shaft = points.clone();
    int last = points.length - 1;
    Point tip = points[last];
    switch (symbol) {
      case LOST -> deadEnd(symbol, tip, SvgPaths.cross(tip, 6));
      case UNHEARD -> deadEnd(symbol, tip, SvgPaths.line(tip.plus(0, -7), tip.plus(0, 7)));
      case IN_FLIGHT, CROPPED -> {}
      default -> {
        shaft[last] = tip.advance(points[last - 1], 8);
        shape(Layer.NODES, "head " + symbol.css(), SvgPaths.head(points[last - 1], tip));
      }
    }
    for (int i = 1; i <= last; i++) {
      avoid(points[i - 1], points[i]);
    }
    shape(Layer.LINES, symbol, SvgPaths.line(shaft));
    if (symbol == LegendSymbol.DUPLICATE) {
      shape(Layer.LINES, "core", SvgPaths.line(shaft));
    }
  }

  private void deadEnd(LegendSymbol symbol, Point tip, String path) {
    shape(Layer.NODES, "end " + symbol.css(), path);
    reserve(tip, 16, 16);
  }

  /** Keeps later labels off a line, where they have the choice. */
  public void avoid(Point from, Point to) {
    content.lines.add(new Line2D.Double(from.x(), from.y(), to.x(), to.y()));
  }

  /** Keeps later labels off a box around this centre. */
  public void reserve(Point centre, double wide, double high) {
    content.reserved.add(around(centre, wide, high));
  }

  /** Writes text around a centre, in room that the caller has made for it. */
  public void text(TextStyle style, String text, Point centre) {
    reserve(centre, style.width(text), style.lineHeight);
    write(Layer.LABELS, style.css + " middle", centre, text);
  }

  /** Writes text from a point on, in room that the caller has made for it. */
  public void textFrom(TextStyle style, String text, Point start) {
    reserve(start.plus(style.width(text) / 2, 0), style.width(text), style.lineHeight);
    write(Layer.LABELS, style.css, start, text);
  }

  /** Writes the name of a lane from a point on. It stays in view while the drawing scrolls. */
  public void laneName(TextStyle style, String name, Point start) {
    reserve(start, 2 * style.width(name), style.lineHeight);
    write(Layer.NAMES, style.css + " pinned", start, name);
  }

  /**
   * Writes a label around the free one of these centres that hides the fewest lines, the first of
   * equals, and says whether one was free.
   */
  public boolean label(TextStyle style, String text, Point... centres) {
    Function<Point, Rectangle2D> box = at -> around(at, style.width(text) + 4, style.lineHeight);
    Optional<Point> best =
        Stream.of(centres)
            .filter(centre -> isFree(box.apply(centre)))
            .min(Comparator.comparing(box.andThen(this::linesHidden)));
    if (best.isPresent()) {
      reserve(best.get(), style.width(text), style.lineHeight);
      write(Layer.LABELS, style.css + " halo middle", best.get(), text);
    }
    return best.isPresent();
  }

  private long linesHidden(Rectangle2D box) {
    return content.lines.stream().filter(box::intersectsLine).count();
  }

  private boolean isFree(Rectangle2D box) {
    return new Rectangle2D.Double(0, 0, width, height).contains(box)
        && content.reserved.stream().noneMatch(box::intersects);
  }

  /** The box is a hair smaller than asked, so that what only touches it does not meet it. */
  private static Rectangle2D around(Point centre, double wide, double high) {
    Point corner = centre.plus(-wide / 2 + 1e-6, -high / 2 + 1e-6);
    return new Rectangle2D.Double(corner.x(), corner.y(), wide - 2e-6, high - 2e-6);
  }

  private void write(Layer layer, String css, Point at, String text) {
    long baseline = Math.round(at.y() + 4);
    add(layer, new Drawing.Mark(css, "", Math.round(at.x()), baseline, text, owner));
  }

  private void add(Layer layer, Drawing.Mark mark) {
    content.layers.computeIfAbsent(layer, any -> new ArrayList<>()).add(mark);
  }

  public Drawing finish(String title) {
    List<Drawing.Mark> marks = content.layers.values().stream().flatMap(List::stream).toList();
    return new Drawing(title, width, height, marks, content.symbols);
  }
}
