package dev.beforehand.reports;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Event;
import dev.beforehand.reports.Canvas.Layer;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** How long each acquire of a whole history took, under the faults of the time. */
final class LatencyPlot {
  private static final int MIN_CALLS = 5;
  private static final int LEFT = 72;
  private static final int TOP = 26;
  private static final int BOTTOM = 206;
  // Calls that fall in one cell of this size share a mark, which bounds the size of the page.
  private static final int CELL = 4;

  private final Chronicle chronicle;
  private final Axis.Timed axis;
  private final Canvas canvas = new Canvas(Timeline.WIDTH, BOTTOM + 28);
  private final int lowest;
  private final int highest;

  private LatencyPlot(Chronicle chronicle, List<Operation> calls) {
    this.chronicle = chronicle;
    long origin = chronicle.origin();
    axis = new Axis.Timed(origin, origin, chronicle.end().time(), LEFT, Timeline.WIDTH - 30);
    DoubleSummaryStatistics decades = calls.stream().mapToDouble(this::decade).summaryStatistics();
    lowest = (int) Math.floor(decades.getMin());
    highest = Math.max(lowest + 1, (int) Math.ceil(decades.getMax()));
  }

  /** The plot, if the history is of a lock, is judged in real time and has enough calls. */
  static Optional<Drawing> of(Account account) {
    Chronicle chronicle = account.chronicle;
    List<Operation> calls =
        chronicle.operations.stream().filter(call -> call.f().equals(Event.ACQUIRE)).toList();
    if (!chronicle.hasTimes() || !chronicle.analysis.isTimed() || calls.size() < MIN_CALLS) {
      return Optional.empty();
    }
    LatencyPlot plot = new LatencyPlot(chronicle, calls);
    plot.scales();
    account.first.proof.climax().ifPresent(plot::violation);
    plot.faults(account.spells);
    plot.calls(calls);
    return Optional.of(
        plot.canvas.finish("The time that each acquire took, against when it was called"));
  }

  private double decade(Operation call) {
    long nanos = chronicle.of(call.end()).time() - chronicle.of(call.invoke()).time();
    return Math.log10((double) Math.max(100 * Durations.MICROSECOND, nanos));
  }

  private double y(double decade) {
    return BOTTOM - (BOTTOM - TOP) * (decade - lowest) / (highest - lowest);
  }

  private void scales() {
    for (int decade = lowest; decade <= highest; decade++) {
      double y = y(decade);
      canvas.shape(
          Layer.BANDS, "rule", Shapes.line(new Point(LEFT - 4, y), new Point(axis.right(), y)));
      canvas.label(
          "tag",
          Type.LABEL,
          List.of(new Point(LEFT / 2.0 - 4, y)),
          Durations.format((long) Math.pow(10, decade)));
    }
    axis.draw(canvas, BOTTOM);
  }

  private void violation(int event) {
    Point top = new Point(axis.x(chronicle.of(event)), TOP - 6);
    canvas.shape(Layer.LINES, "lapse", Shapes.line(top, new Point(top.x(), BOTTOM)));
    canvas.label("blamed", Type.BOLD, List.of(top.plus(0, -10), top.plus(-30, -10)), "violation");
  }

  private void faults(List<Spell> spells) {
    BitSet covered = new BitSet();
    for (Spell spell : spells) {
      int start = (int) axis.x(spell.from());
      int end = Math.max(start + 2, (int) axis.x(spell.last()));
      if (covered.nextClearBit(start) < end) {
        covered.set(start, end);
        canvas.about(
            0,
            0,
            spell.clause(),
            () -> canvas.shape(Layer.BANDS, Symbol.FAULT, Shapes.box(start, TOP - 6, end, BOTTOM)));
        canvas.label(
            "warning",
            Type.BOLD,
            DoubleStream.of(0.5, 0.25, 0.75, 0, 1)
                .mapToObj(share -> new Point(start + (end - start) * share, 10))
                .toList(),
            Words.name(spell.fault().kind()));
      }
    }
  }

  private void calls(List<Operation> calls) {
    Map<Boolean, Set<Point>> cells = new TreeMap<>();
    for (Operation call : calls) {
      Point cell = new Point(snap(axis.x(chronicle.of(call.invoke()))), snap(y(decade(call))));
      cells.computeIfAbsent(call.isOk(), any -> new LinkedHashSet<>()).add(cell);
    }
    cells.forEach(
        (granted, points) ->
            canvas.shape(
                Layer.NODES,
                granted ? Symbol.GRANTED : Symbol.NOT_GRANTED,
                points.stream()
                    .map(at -> granted ? "M" + at + "h0" : Shapes.cross(at, 3))
                    .collect(Collectors.joining())));
  }

  private static double snap(double pixels) {
    return Math.rint(pixels / CELL) * CELL;
  }
}
