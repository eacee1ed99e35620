package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.story.HoldSpan;
import dev.beforehand.reports.story.MessageTrace;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Draws a timeline: time runs to the right, each process has a horizontal lane, and operations,
 * holds, leases and faults are bars.
 */
final class TimelineDiagram {
  static final int WIDTH = 1200;
  private static final int TRACK = 28;
  private static final int PADDING = 6;
  // The room for a dot with its ring and its number.
  private static final int DOT_PITCH = 56;
  // How far a bar with no end reaches past everything else.
  private static final int OVERHANG = 30;

  /** From where to where a bar and its label reach. */
  private record Extent(double left, double right) {
    boolean overlaps(Extent other) {
      return left < other.right && other.left < right;
    }
  }

  private final ViolationView view;
  private final TimeAxis axis;
  private final List<TimelineBar> bars;
  private final List<NarrativeStep> dots;
  private final int[] tracks;
  // The top of each lane, from that of the faults on, and then the bottom of the last.
  private final double[] tops;
  private final Canvas canvas;

  private TimelineDiagram(
      ViolationView view, TimeAxis axis, List<TimelineBar> bars, List<NarrativeStep> dots) {
    this.view = view;
    this.axis = axis;
    this.bars = bars;
    this.dots = dots;
    tracks = new int[bars.size()];
    tops = new double[view.excerpt.lanes.size() + 2];
    for (int lane = TimelineBar.FAULTS; lane < view.excerpt.lanes.size(); lane++) {
      int used = assignTracks(lane);
      boolean empty = lane == TimelineBar.FAULTS && used == 0;
      tops[lane + 2] = tops[lane + 1] + (empty ? 0 : Math.max(1, used) * TRACK + 2 * PADDING);
    }
    double right = bars.stream().mapToDouble(bar -> extent(bar).right).max().orElse(0);
    double least = Math.max(axis.right() + OVERHANG + 30, 420);
    canvas = new Canvas(Math.max(right, least) + 12, bottom() + 28);
  }

  /** The timeline by real time, or else by the order of events. */
  static Drawing draw(ViolationView view, boolean timed) {
    List<TimelineBar> bars = TimelineBar.of(view);
    Set<Integer> calls = new HashSet<>();
    if (!view.history.hasMessages()) {
      view.excerpt.operations.forEach(call -> calls.add(call.invoke()));
    }
    List<NarrativeStep> dots =
        view.steps.stream()
            .filter(step -> !step.events().isEmpty() && !calls.contains(step.firstEvent()))
            .toList();
    TimeAxis axis = timed ? timed(view) : ordered(view, bars, dots);
    if (axis instanceof TimeAxis.ByTime scale) {
      bars.replaceAll(bar -> bar.openAfter(scale.until()));
    }
    TimelineDiagram timeline = new TimelineDiagram(view, axis, bars, dots);
    timeline.lanes();
    timeline.gaps();
    view.faults.forEach(timeline::faultBand);
    if (timed) {
      timeline.otherHolds();
    }
    IntStream.range(0, bars.size()).forEach(timeline::bar);
    timeline.dots();
    view.messages.forEach(timeline::message);
    timeline.overlap();
    timeline.axis.draw(timeline.canvas, timeline.bottom());
    return timeline.canvas.finish("Timeline of the numbered steps, with time running to the right");
  }

  /** Where the lanes begin, to the right of their names. */
  private static double left(ViolationView view) {
    Stream<String> names = view.excerpt.lanes.stream().map(Wording::process);
    return 28 + Math.min(150, names.mapToDouble(TextStyle.NAME::width).reduce(44, Math::max));
  }

  private static TimeAxis timed(ViolationView view) {
    LongSummaryStatistics times =
        Stream.concat(
                view.excerpt.events.stream().map(view.order::position),
                view.holds.stream().flatMap(span -> span.expiry().stream()))
            .mapToLong(AxisPosition::time)
            .summaryStatistics();

    double right = WIDTH - OVERHANG - 42;
    return new TimeAxis.ByTime(
        view.order.origin, times.getMin(), times.getMax(), left(view), right);
  }

  private static TimeAxis ordered(
      ViolationView view, List<TimelineBar> bars, List<NarrativeStep> dots) {
    List<TimeAxis.LabelledSpan> spans = new ArrayList<>();
    for (TimelineBar bar : bars) {
      AxisPosition until = Objects.requireNonNullElse(bar.until(), bar.from());
      boolean inside = bar.symbol() != LegendSymbol.LEASE && bar.lane() != TimelineBar.FAULTS;
      spans.add(new TimeAxis.LabelledSpan(bar.from(), until, inside ? bar.labelWidth() : 0));
    }
    view.steps.stream()
        .filter(step -> step.topic() != NarrativeStep.Topic.WAIT)
        .forEach(step -> spans.add(new TimeAxis.LabelledSpan(step.position(), step.position(), 0)));
    Map<String, AxisPosition> previous = new HashMap<>();
    for (NarrativeStep dot : dots) {
      Optional.ofNullable(previous.put(dot.process(), dot.position()))
          .ifPresent(from -> spans.add(new TimeAxis.LabelledSpan(from, dot.position(), DOT_PITCH)));
    }
    return TimeAxis.ByOrder.of(spans, left(view));
  }

  /** Gives each bar of the lane the first track where it and its label are clear of the others. */
  private int assignTracks(int lane) {
    List<List<Extent>> used = new ArrayList<>();
    if (dots.stream().anyMatch(step -> view.excerpt.lanes.indexOf(step.process()) == lane)) {
      used.add(List.of(new Extent(0, Double.MAX_VALUE)));
    }
    int tier = 0;
    int floor = 0;
    for (int i = 0; i < bars.size(); i++) {
      if (bars.get(i).lane() == lane) {
        if (bars.get(i).tier() > tier) {
          tier = bars.get(i).tier();
          floor = used.size();
        }
        Extent own = extent(bars.get(i));
        int track = floor;
        while (track < used.size() && used.get(track).stream().anyMatch(own::overlaps)) {
          track++;
        }
        if (track == used.size()) {
          used.add(new ArrayList<>());
        }
        used.get(track).add(own);
        tracks[i] = track;
      }
    }
    return used.size();
  }

  private double end(TimelineBar bar) {
    AxisPosition until = bar.until();
    return until == null ? x(view.order.end()) : Math.max(axis.x(bar.from()) + 3, axis.x(until));
  }

  /** The label is inside the bar if it fits, and else after it or before it. */
  private Extent extent(TimelineBar bar) {
    double start = axis.x(bar.from());
    double end = end(bar);
    if (end - start >= bar.labelWidth() - 0.5
        && (bar.symbol() != LegendSymbol.LEASE || bar.label().isEmpty())) {
      return new Extent(start, end);
    }
    boolean overflows = axis instanceof TimeAxis.ByTime && end + bar.labelWidth() > WIDTH - 12;
    return overflows && start - bar.labelWidth() > left(view)
        ? new Extent(start - bar.labelWidth(), end)
        : new Extent(start, end + bar.labelWidth());
  }

  private double bottom() {
    return tops[tops.length - 1];
  }

  private double y(int lane, int track) {
    return tops[lane + 1] + PADDING + TRACK * (track + 0.5);
  }

  /** The path of a box that covers the lanes from {@code first} to {@code last}. */
  private String acrossLanes(double left, double right, int first, int last) {
    return SvgPaths.box(left, tops[first + 1], right, tops[last + 2]);
  }

  private void lanes() {
    int first = tops[1] > 0 ? TimelineBar.FAULTS : 0;
    for (int lane = first; lane < view.excerpt.lanes.size(); lane++) {
      boolean faults = lane == TimelineBar.FAULTS;
      String name = faults ? "faults" : Wording.process(view.excerpt.lanes.get(lane));
      TextStyle style = faults ? TextStyle.WARNING : TextStyle.NAME;
      canvas.stripe(lane, tops[lane + 1], tops[lane + 2]);
      String behindName = acrossLanes(0, left(view) - 12, lane, lane);
      canvas.shape(Layer.NAMES, lane % 2 == 0 ? "pinned even" : "pinned paper", behindName);
      canvas.forStep(0, name).laneName(style, style.fit(name, 150), new Point(8, y(lane, 0)));
    }
  }

  /**
   * Marks each gap: across the lanes, or by real time under them, from its first event to the next
   * step.
   */
  private void gaps() {
    for (int row = 0; row < view.steps.size(); row++) {
      NarrativeStep step = view.steps.get(row);
      if (step.topic() == NarrativeStep.Topic.GAP) {
        double x = axis.x(step.position());
        double next =
            x(row + 1 < view.steps.size() ? view.steps.get(row + 1).position() : view.order.end());
        String band =
            axis instanceof TimeAxis.ByOrder
                ? SvgPaths.box(x - 2, -2, x + 2, bottom())
                : SvgPaths.box(x, bottom() + 1, Math.max(x + 3, next), bottom() + 5);
        canvas.forStep(0, step.text()).shape(Layer.BANDS, LegendSymbol.GAP, band);
      }
    }
  }

  /** Shades the lanes that a fault affected. */
  private void faultBand(FaultSpan span) {
    double start = axis.x(span.from());
    double end =
        view.outlastsHistory(span) ? x(view.order.end()) : Math.max(start + 3, x(span.end()));
    for (int lane : view.lanes(span)) {
      canvas.shape(Layer.BANDS, "fault shadow", acrossLanes(start, end, lane, lane));
    }
  }

  /** Without these, a lane would look idle wherever its events are left out. */
  private void otherHolds() {
    Set<Hold> drawn = view.holds.stream().map(HoldSpan::hold).collect(Collectors.toSet());
    Map<Integer, BitSet> columns = new TreeMap<>();
    for (Hold hold : HoldSpan.near(view.order, view.excerpt).toList()) {
      double x = at(hold.grant()).x();
      if (!drawn.contains(hold) && x > left(view)) {
        columns.computeIfAbsent(view.excerpt.lane(hold.grant()), any -> new BitSet()).set((int) x);
      }
    }
    for (var lane : columns.entrySet()) {
      String ticks = SvgPaths.ticks(lane.getValue().stream(), tops[lane.getKey() + 2] - 5);
      canvas.shape(Layer.BARS, LegendSymbol.OTHER_HOLDS, ticks);
    }
  }

  /** The end of the history lies past everything else, as does any time past the axis. */
  private double x(AxisPosition position) {
    boolean later = axis instanceof TimeAxis.ByTime scale && position.time() > scale.until();
    return later || position.place() >= view.order.size()
        ? axis.right() + OVERHANG
        : axis.x(position);
  }

  private void bar(int index) {
    TimelineBar bar = bars.get(index);
    double start = axis.x(bar.from());
    double end = end(bar);
    double y = y(bar.lane(), tracks[index]);
    double half = bar.symbol() == LegendSymbol.LEASE ? 2 : 10;
    if (bar.symbol() == LegendSymbol.STUCK) {
      canvas.shape(Layer.BANDS, "stuck shadow", SvgPaths.box(start, 0, end, bottom()));
    }

    Canvas own = canvas.forStep(bar.step(), view.text(bar.step()));
    own.shape(Layer.BARS, bar.symbol(), outline(bar, start, end, y, half));
    if (bar.culprit()) {
      own.shape(Layer.LINES, LegendSymbol.CULPRIT, outline(bar, start - 3, end + 3, y, half + 3));
    }
    if (!bar.label().isEmpty()) {
      Extent extent = extent(bar);
      boolean within = extent.left >= start && extent.right <= end;
      TextStyle style = bar.isSolid() && within ? TextStyle.INVERSE : bar.style();
      double x = extent.right > end ? end : extent.left;
      own.textFrom(style, bar.label(), new Point(x + 6, y));
    }
  }

  /** A bar with no end points onward. */
  private static String outline(TimelineBar bar, double start, double end, double y, double half) {
    return bar.until() == null
        ? SvgPaths.pointingRight(start, y - half, end, y + half)
        : SvgPaths.box(start, y - half, end, y + half);
  }

  private Point at(int event) {
    return new Point(axis.x(view.order.position(event)), y(view.excerpt.lane(event), 0));
  }

  /** Draws the steps that have no bar. Their numbers come last, so that none covers a dot. */
  private void dots() {
    for (NarrativeStep step : dots) {
      Canvas own = canvas.forStep(step.number(), step.text());
      Point at = at(step.lastEvent());
      if (view.isCulprit(step)) {
        own.shape(Layer.LINES, LegendSymbol.CULPRIT, SvgPaths.circle(at, 11));
      }
      SpaceTimeDiagram.drawUnstampedEvent(own, view, SpaceTimeDiagram.markedEvent(view, step), at);
      own.reserve(at, 12, 12);
    }
    for (NarrativeStep step : dots) {
      Point at = at(step.lastEvent());
      // In a cluster nobody could tell whose number it is.
      boolean clustered =
          dots.stream()
              .filter(other -> !other.equals(step) && other.process().equals(step.process()))
              .anyMatch(other -> Math.abs(axis.x(other.position()) - at.x()) < 8);
      if (!clustered || view.isCulprit(step)) {
        String number = Integer.toString(step.number());
        double offset = 14 + TextStyle.NUMBER.width(number) / 2;
        Point[] places = {at.plus(offset, -6), at.plus(-offset, -6), at.plus(offset, 10)};
        canvas.forStep(step.number(), "").label(TextStyle.NUMBER, number, places);
      }
    }
  }

  private void message(MessageTrace trace) {
    int from = view.number(trace.send());
    int to = view.number(trace.receipt());
    int lane = trace.target() == null ? -1 : view.excerpt.lanes.indexOf(trace.target());
    if (from == 0
        || lane < 0
        || lane == view.excerpt.lane(trace.send())
        || (to == 0 && trace.receipt() != History.NONE)) {
      return;
    }
    Point start = at(trace.send());
    Point end =
        to > 0
            ? at(trace.receipt()).advance(start, 5)
            : start.toward(new Point(start.x() + 40, y(lane, 0)), 0.7);
    String name = view.sentences.message(trace.send());
    Canvas own = canvas.forMessage(from, to, name);
    own.arrow(SpaceTimeArrows.symbol(trace), start, end);
    if (trace.fate().isFault() || (to > 0 && end.x() - start.x() >= 20)) {
      TextStyle style = trace.fate().isFault() ? TextStyle.WARNING : TextStyle.PLAIN;
      own.label(style, name, start.along(end, 0.5, 0.3, 0.7));
    }
  }

  private void overlap() {
    Witness.Overlap overlap = view.explanation.overlap;
    if (overlap == null) {
      return;
    }
    List<Hold> holds = overlap.holds();
    double start = holds.stream().mapToDouble(hold -> at(hold.grant()).x()).max().orElseThrow();
    double end =
        holds.stream().mapToDouble(hold -> x(view.order.position(hold.end()))).min().orElseThrow();
    IntSummaryStatistics lanes =
        holds.stream().mapToInt(hold -> view.excerpt.lane(hold.grant())).summaryStatistics();
    if (start < end) {
      canvas.shape(
          Layer.BANDS, LegendSymbol.BOTH, acrossLanes(start, end, lanes.getMin(), lanes.getMax()));
    }
  }
}
