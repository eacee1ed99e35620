package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.clocks.StampTimes;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import java.math.BigInteger;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A plot of each stamp against when it was given. Stamps that tell a time are drawn as that time,
 * beside a line for each physical clock, and other numbers as they are.
 */
public final class StampPlot {
  private static final int LEFT = 112;
  // A plot of a few stamps fits a phone.
  private static final int FEW = 40;
  private static final int NARROW = 480;
  private static final int TOP = 40;
  private static final int BOTTOM = 206;
  private static final int GRID_STEPS = 4;
  // Stamps that fall in one cell of this size share a mark, which bounds the size of the page.
  private static final int CELL = 2;

  private final DisplayOrder order;
  private final History history;
  private final boolean tellsTime;
  private final Map<Integer, Long> values;
  private final Map<Integer, Long> physical;
  private final TimeAxis.ByTime axis;
  private final Canvas canvas;
  // Where many stamps share an instant, as in a burst, only their order sets them apart.
  private final boolean byOrder;
  private final long lowest;
  private final double range;

  private StampPlot(DisplayOrder order, Map<Integer, Long> values, boolean tellsTime) {
    this.order = order;
    this.history = order.history;
    this.values = values;
    this.tellsTime = tellsTime;
    this.physical = tellsTime ? valuesOf(order, StampTimes::physical) : Map.of();
    int width = values.size() <= FEW ? NARROW : TimelineDiagram.WIDTH;
    canvas = new Canvas(width, BOTTOM + 28);
    axis = new TimeAxis.ByTime(order.origin, order.origin, order.end().time(), LEFT, width - 30);
    byOrder =
        3
                    * values.keySet().stream()
                        .map(event -> Math.rint(axis.x(order.position(event))))
                        .distinct()
                        .count()
                <= 2L * values.size()
            && values.size() <= FEW;
    LongSummaryStatistics all =
        Stream.concat(values.values().stream(), physical.values().stream())
            .mapToLong(Long::longValue)
            .summaryStatistics();
    lowest = all.getMin();
    range = Math.max(GRID_STEPS, above(all.getMax()));
  }

  /** The plot, if the story is about stamps or ids that have times and can be drawn as numbers. */
  public static Optional<Drawing> of(StoryView storyView) {
    DisplayOrder order = storyView.order;
    Set<String> judged = storyView.story.result().findings().keySet();
    boolean ofStamps =
        order.history.header().about().containsKey(StampFields.STEPS)
            || Stream.of(Checker.MONOTONIC, Checker.NEAR_TIME, Checker.STAMP_ORDER)
                .anyMatch(property -> judged.contains(property.name()));
    if (!ofStamps || !order.hasTimes()) {
      return Optional.empty();
    }
    Map<Integer, Long> times = valuesOf(order, StampTimes::told);
    Map<Integer, Long> values = times.isEmpty() ? valuesOf(order, StampPlot::number) : times;
    if (values.size() < 2) {
      return Optional.empty();
    }
    StampPlot plot = new StampPlot(order, values, !times.isEmpty());
    plot.scales();
    plot.clocks();
    plot.stamps(storyView.mainView);
    return Optional.of(plot.canvas.finish("Each stamp, against when it was given"));
  }

  /** The value of each event that has one, in display order. */
  private static Map<Integer, Long> valuesOf(
      DisplayOrder order, BiFunction<History, Integer, Optional<Long>> read) {
    Map<Integer, Long> found = new LinkedHashMap<>();
    try {
      IntStream.range(0, order.size())
          .map(order::eventAt)
          .forEach(
              event ->
                  read.apply(order.history, event).ifPresent(value -> found.put(event, value)));
    } catch (InputException e) {
      // A field that no judged property needed must not cost the verdict its report.
      return Map.of();
    }
    return found;
  }

  /** The stamp if it is a number, or else its rank in the clock's own comparison. */
  private static Optional<Long> number(History history, int event) {
    if (history.type(event) == EventType.OK && history.value(event) instanceof Long id) {
      return Optional.of(id);
    } else if (history.stamp(event) instanceof Stamp.Scalar scalar) {
      return Optional.of(scalar.value());
    }
    return Optional.ofNullable(history.extra(event).get(StampFields.COMPARED))
        .map(row -> row.toString().chars().filter(order -> order == '>').count());
  }

  /** Large stamps may differ only in digits that a double lacks. */
  private double above(long value) {
    return BigInteger.valueOf(value).subtract(BigInteger.valueOf(lowest)).doubleValue();
  }

  private Point at(int event, long value) {
    double y = BOTTOM - (BOTTOM - TOP) * above(value) / range;
    double x =
        byOrder
            ? LEFT + (axis.right() - LEFT) * (order.place(event) + 0.5) / order.size()
            : axis.x(order.position(event));
    return new Point(Math.rint(x / CELL) * CELL, Math.rint(y / CELL) * CELL);
  }

  private void scales() {
    for (int step = 0; step <= GRID_STEPS; step++) {
      double y = BOTTOM - (double) (BOTTOM - TOP) * step / GRID_STEPS;
      double rise = range * step / GRID_STEPS;
      String value =
          tellsTime
              ? Durations.format((long) rise)
              : rise < 1e9
                  ? TextFormat.number((long) rise)
                  : String.format(Locale.ROOT, "%.2e", rise);
      canvas.gridLine(
          new Point(LEFT - 4, y),
          new Point(axis.right(), y),
          "+" + value,
          new Point(LEFT / 2.0 - 4, y));
    }
    String base =
        tellsTime
            ? "time in the stamp, from " + Instant.EPOCH.plusNanos(lowest)
            : "stamp or its rank, from " + lowest;
    canvas.textFrom(TextStyle.TAG, base, new Point(4, 9));
    (byOrder ? TimeAxis.ByOrder.of(List.of(), LEFT) : axis)
        .draw(canvas, BOTTOM + (byOrder ? 6 : 0));
  }

  private void clocks() {
    Map<Integer, Set<Point>> lines = new TreeMap<>();
    physical.forEach(
        (event, time) ->
            lines
                .computeIfAbsent(history.process(event), any -> new LinkedHashSet<>())
                .add(at(event, time)));
    lines.values().stream()
        .filter(line -> line.size() > 1)
        .forEach(
            line ->
                canvas.shape(Layer.LINES, LegendSymbol.PHYSICAL, SvgPaths.line(List.copyOf(line))));
  }

  private void stamps(ViolationView view) {
    Set<String> marks = new LinkedHashSet<>();
    values.forEach(
        (event, value) -> {
          Point point = at(event, value);
          marks.add("M" + point + "h0");
          if (view.isCulprit(event)) {
            canvas
                .forStep(0, view.text(view.number(event)))
                .shape(Layer.BARS, LegendSymbol.CULPRIT, SvgPaths.circle(point, 7));
          }
          if (StampFields.folded(history, event) > 0 && view.excerpt.shows(event)) {
            String burst =
                "after " + TextFormat.number(StampFields.folded(history, event)) + " more";
            canvas.label(
                TextStyle.TAG, burst, point.plus(0, -16), point.plus(-60, 0), point.plus(60, 0));
          }
        });
    canvas.shape(Layer.NODES, LegendSymbol.GIVEN, String.join("", marks));
  }
}
