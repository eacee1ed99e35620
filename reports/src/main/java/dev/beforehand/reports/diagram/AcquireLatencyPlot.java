package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import dev.beforehand.reports.text.Wording;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A scatter plot of how long each acquire of a whole history took against when it was called, on a
 * log scale, with the faults as shaded bands.
 */
public final class AcquireLatencyPlot {
  private static final int MIN_CALLS = 5;
  private static final int LEFT = 72;
  private static final int RIGHT = TimelineDiagram.WIDTH - 30;
  private static final int TOP = 26;
  private static final int BOTTOM = 206;
  // Calls that fall in one cell of this size share a mark, which bounds the size of the page.
  private static final int CELL = 4;

  private final DisplayOrder order;
  private final TimeAxis.ByTime axis;
  private final Canvas canvas = new Canvas(TimelineDiagram.WIDTH, BOTTOM + 28);
  private final int lowest;
  private final int highest;

  private AcquireLatencyPlot(DisplayOrder order, List<Operation> calls) {
    this.order = order;
    axis = new TimeAxis.ByTime(order.origin, order.origin, order.end().time(), LEFT, RIGHT);
    DoubleSummaryStatistics decades = calls.stream().mapToDouble(this::decade).summaryStatistics();
    lowest = (int) Math.floor(decades.getMin());
    highest = Math.max(lowest + 1, (int) Math.ceil(decades.getMax()));
  }

  /** The plot, if the history is of a lock, is judged in real time and has enough calls. */
  public static Optional<Drawing> of(StoryView storyView) {
    DisplayOrder order = storyView.order;
    List<Operation> calls =
        order.operations.stream().filter(call -> call.f().equals(Event.ACQUIRE)).toList();
    if (!order.hasTimes() || !order.analysis.isTimed() || calls.size() < MIN_CALLS) {
      return Optional.empty();
    }
    AcquireLatencyPlot plot = new AcquireLatencyPlot(order, calls);
    plot.scales();
    storyView.mainView.explanation.decisiveEvent().ifPresent(plot::violation);
    plot.faults(storyView.faults);
    plot.calls(calls, false);
    plot.calls(calls, true);
    return Optional.of(
        plot.canvas.finish("The time that each acquire took, against when it was called"));
  }

  private double decade(Operation call) {
    long nanos = order.position(call.end()).time() - order.position(call.invoke()).time();
    return Math.log10((double) Math.max(100 * Durations.MICROSECOND, nanos));
  }

  private double y(double decade) {
    return BOTTOM - (BOTTOM - TOP) * (decade - lowest) / (highest - lowest);
  }

  private void scales() {
    for (int decade = lowest; decade <= highest; decade++) {
      double y = y(decade);
      Point left = new Point(LEFT - 4, y);
      String value = Durations.format((long) Math.pow(10, decade));
      canvas.gridLine(left, new Point(axis.right(), y), value, new Point(LEFT / 2.0 - 4, y));
    }
    axis.draw(canvas, BOTTOM);
  }

  private void violation(int event) {
    Point top = new Point(axis.x(order.position(event)), TOP - 6);
    canvas.shape(Layer.LINES, "lapse", SvgPaths.line(top, new Point(top.x(), BOTTOM)));
    canvas.label(TextStyle.BLAMED, "violation", top.plus(0, -10), top.plus(-30, -10));
  }

  private void faults(List<FaultSpan> faults) {
    BitSet covered = new BitSet();
    for (FaultSpan span : faults) {
      int start = (int) axis.x(span.from());
      int end = Math.max(start + 2, (int) axis.x(span.end()));
      if (covered.nextClearBit(start) < end) {
        covered.set(start, end);
        String band =
            span.end().time() > axis.until()
                ? SvgPaths.pointingRight(start, TOP - 6, end + 20, BOTTOM)
                : SvgPaths.box(start, TOP - 6, end, BOTTOM);
        canvas.forStep(0, span.clause()).shape(Layer.BANDS, LegendSymbol.FAULT, band);
        Point[] places = new Point(start, 10).along(new Point(end, 10), 0.5, 0.25, 0.75, 0, 1);
        canvas.label(TextStyle.WARNING, Wording.name(span.fault().kind()), places);
      }
    }
  }

  private void calls(List<Operation> calls, boolean granted) {
    Set<String> marks = new LinkedHashSet<>();
    for (Operation call : calls) {
      if (call.isOk() == granted) {
        Point cell = new Point(snap(axis.x(order.position(call.invoke()))), snap(y(decade(call))));
        marks.add(granted ? "M" + cell + "h0" : SvgPaths.cross(cell, 3));
      }
    }
    if (!marks.isEmpty()) {
      LegendSymbol symbol = granted ? LegendSymbol.GRANTED : LegendSymbol.NOT_GRANTED;
      canvas.shape(Layer.NODES, symbol, String.join("", marks));
    }
  }

  private static double snap(double pixels) {
    return Math.rint(pixels / CELL) * CELL;
  }
}
