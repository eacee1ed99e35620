package dev.beforehand.reports.bench;

import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.bench.BenchPoint.Figures;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plots one measure of a benchmark against the injected latency, with a line for each protocol and
 * one for what theory predicts.
 */
final class BenchPlot {
  private static final int WIDTH = 400;
  private static final int LEFT = 62;
  private static final int RIGHT = WIDTH - 24;
  private static final int TOP = 34;
  private static final int BOTTOM = 264;
  private static final int LINE_STYLES = 5;

  private final Canvas canvas = new Canvas(WIDTH, BOTTOM + 44);

  private final double widest;
  private final double step;
  private final double lowest;
  private final double highest;

  /**
   * Takes the lines in the units of the axes. The vertical one is in nanoseconds, or if {@code
   * logRate}, in powers of ten of a rate, since throughput spans orders of magnitude.
   */
  private BenchPlot(boolean logRate, List<List<Point>> lines, List<Point> theory) {
    List<Point> all = Stream.concat(lines.stream().flatMap(List::stream), theory.stream()).toList();
    widest = Math.max(Durations.MILLISECOND, all.stream().mapToDouble(Point::x).max().orElse(0));
    double least = all.stream().mapToDouble(Point::y).min().orElse(0);
    double most = all.stream().mapToDouble(Point::y).max().orElse(0);
    step = logRate ? 1 : roundStep(Math.max(Durations.MILLISECOND, most));
    lowest = logRate ? Math.floor(least) : 0;
    highest = Math.max(lowest + step, Math.ceil(most / step) * step);
    axes(logRate);
    if (!theory.isEmpty()) {
      canvas.shape(Layer.BARS, "theory", SvgPaths.line(theory.stream().map(this::at).toList()));
    }
    for (int i = 0; i < lines.size(); i++) {
      series(canvas, i, lines.get(i).stream().map(this::at).toList());
    }
  }

  /** The plots of points that differ only in protocol and latency. */
  static List<Drawing> of(BenchReport report, List<BenchPoint> group) {
    // Lamport's mutex needs a round trip to ask, and one message to hand the lock over.
    int contenders = group.get(0).load().contenders();
    double hold = (double) report.hold();
    DoubleUnaryOperator cycle = d -> Math.max(2 * d + hold, contenders * (d + hold));
    List<Point> wait = curve(group, d -> cycle.applyAsDouble(d) - hold);
    List<Point> rate = curve(group, d -> Math.log10(contenders * 1e9 / cycle.applyAsDouble(d)));
    var medians = lines(group, BenchPoint::figures, any -> (double) any.p50());
    var rates = lines(group, BenchPoint::figures, any -> Math.log10(any.grantsPerSecond()));
    List<Drawing> plots = new ArrayList<>();
    plots.add(new BenchPlot(false, medians, wait).titled("Median time to acquire"));
    plots.add(new BenchPlot(true, rates, rate).titled("Grants a second"));
    if (report.slow() > 0) {
      var slowed = lines(group, BenchPoint::slowed, any -> (double) any.p50());
      String title = "The others' median, with P0 slower by " + Durations.format(report.slow());
      plots.add(new BenchPlot(false, slowed, wait).titled(title));
    }
    return plots;
  }

  static List<String> protocols(List<BenchPoint> group) {
    return group.stream().map(BenchPoint::protocol).distinct().toList();
  }

  /** A sample of a protocol's line for the legend, or for -1, of the theoretical one. */
  static Drawing swatch(int index) {
    Canvas canvas = new Canvas(44, 24);
    String line = SvgPaths.line(new Point(2, 12), new Point(42, 12));
    canvas.shape(Layer.LINES, index < 0 ? "theory" : "series s" + index % LINE_STYLES, line);
    if (index >= 0) {
      series(canvas, index, List.of(new Point(22, 12)));
    }
    return canvas.finish("");
  }

  private static List<List<Point>> lines(
      List<BenchPoint> group,
      Function<BenchPoint, @Nullable Figures> run,
      ToDoubleFunction<Figures> figure) {
    Map<String, List<Point>> lines = new LinkedHashMap<>();
    for (BenchPoint point : group) {
      List<Point> line = lines.computeIfAbsent(point.protocol(), any -> new ArrayList<>());
      Figures figures = run.apply(point);
      double y = figures == null ? Double.NaN : figure.applyAsDouble(figures);
      if (Double.isFinite(y)) {
        line.add(new Point((double) point.load().latency(), y));
      }
    }
    lines.values().forEach(line -> line.sort(Comparator.comparingDouble(Point::x)));
    return List.copyOf(lines.values());
  }

  private static List<Point> curve(List<BenchPoint> group, DoubleUnaryOperator of) {
    long widest = group.stream().mapToLong(point -> point.load().latency()).max().orElse(0);
    return IntStream.rangeClosed(0, 12)
        // Closer together near 0, where throughput bends most.
        .mapToDouble(i -> (double) widest * i * i / 144)
        .mapToObj(d -> new Point(d, of.applyAsDouble(d)))
        .filter(point -> Double.isFinite(point.y()))
        .toList();
  }

  /** Protocols often share their figures, so markers are hollow and differ in size and shape. */
  private static void series(Canvas canvas, int index, List<Point> points) {
    String css = "series s" + index % LINE_STYLES;
    if (points.size() > 1) {
      canvas.shape(Layer.LINES, css, SvgPaths.line(points));
    }
    for (Point at : points) {
      int grown = 2 * (index / LINE_STYLES);
      String marker =
          switch (index % LINE_STYLES) {
            case 0 -> SvgPaths.circle(at, 3 + grown);
            case 1 -> SvgPaths.diamond(at, 9 + grown);
            case 2 -> SvgPaths.cross(at, 6 + grown);
            case 3 -> SvgPaths.triangle(at, 7 + grown);
            default -> SvgPaths.circle(at, 8 + grown);
          };
      canvas.shape(Layer.NODES, css + " marker", marker);
    }
  }

  private void axes(boolean logRate) {
    for (double y = lowest; y <= highest; y += step) {
      Point left = at(new Point(0, y));
      String value = logRate ? BenchReport.amount(Math.pow(10, y)) : Durations.format((long) y);
      canvas.gridLine(left, new Point(RIGHT, left.y()), value, new Point(LEFT / 2.0 - 4, left.y()));
    }
    for (double x = 0; x <= widest; x += roundStep(widest)) {
      Point foot = at(new Point(x, lowest));
      canvas.gridLine(foot, new Point(foot.x(), TOP), Durations.format((long) x), foot.plus(0, 18));
    }
    Point below = new Point((LEFT + RIGHT) / 2.0, BOTTOM + 36);
    canvas.text(TextStyle.TAG, "injected latency, one way", below);
  }

  /** One, two or five times a power of ten, that goes into the range about five times. */
  private static double roundStep(double range) {
    double power = Math.pow(10, Math.floor(Math.log10(range / 5)));
    double rough = range / 5 / power;
    return power * (rough > 5 ? 10 : rough > 2 ? 5 : rough > 1 ? 2 : 1);
  }

  private Point at(Point value) {
    return new Point(
        LEFT + (RIGHT - LEFT) * value.x() / widest,
        BOTTOM - (BOTTOM - TOP) * (value.y() - lowest) / (highest - lowest));
  }

  private Drawing titled(String title) {
    canvas.textFrom(TextStyle.NAME, title, new Point(4, 10));
    return canvas.finish(title + ", against the injected latency");
  }
}
