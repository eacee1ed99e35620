package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.AxisPosition;
import dev.beforehand.reports.story.EventSentences;
import dev.beforehand.reports.story.FaultSpan;
import dev.beforehand.reports.story.HoldSpan;
import dev.beforehand.reports.story.MessageTrace;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.FontMetrics;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A lane for each process, with time running to the right and operations as bars. */
public final class TimelineDiagram {
  static final int WIDTH = 1200;
  private static final int TRACK = 28;
  private static final int PADDING = 6;
  // How far a bar with no end reaches past everything else.
  private static final int OVERHANG = 30;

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
    double right = bars.stream().mapToDouble(bar -> extent(bar)[1]).max().orElse(0);
    canvas =
        new Canvas(
            Math.max(right, Math.max(axis.right() + OVERHANG + 30, 420)) + 12, bottom() + 28);
  }

  /** The timeline by real time, or else by the order of events. */
  public static Drawing draw(ViolationView view, boolean timed) {
    List<TimelineBar> bars = TimelineBar.of(view);
    Set<Integer> calls = new HashSet<>();
    if (!view.history.hasMessages()) {
      view.excerpt.operations.forEach(call -> calls.add(call.invoke()));
    }
    List<NarrativeStep> dots =
        view.steps.stream()
            .filter(step -> !step.events().isEmpty() && !calls.contains(step.events().get(0)))
            .toList();
    TimelineDiagram timeline =
        new TimelineDiagram(view, timed ? timed(view) : ordered(view, bars), bars, dots);
    timeline.lanes();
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

  private static double left(ViolationView view) {
    return 28
        + Math.min(
            150,
            view.excerpt.lanes.stream()
                .mapToDouble(name -> FontMetrics.BOLD.width(Wording.process(name)))
                .reduce(44, Math::max));
  }

  private static TimeAxis timed(ViolationView view) {
    LongSummaryStatistics times =
        Stream.concat(
                view.excerpt.events.stream().map(view.order::position),
                view.holds.stream().flatMap(span -> span.expiry().stream()))
            .mapToLong(AxisPosition::time)
            .summaryStatistics();
    return new TimeAxis.ByTime(
        view.order.origin(), times.getMin(), times.getMax(), left(view), WIDTH - OVERHANG - 42);
  }

  private static TimeAxis ordered(ViolationView view, List<TimelineBar> bars) {
    List<TimeAxis.LabelledSpan> stretches = new ArrayList<>();
    for (TimelineBar bar : bars) {
      AxisPosition until = Objects.requireNonNullElse(bar.until(), bar.from());
      boolean inside = bar.symbol() != LegendSymbol.LEASE && bar.lane() != TimelineBar.FAULTS;
      stretches.add(new TimeAxis.LabelledSpan(bar.from(), until, inside ? bar.labelWidth() : 0));
    }
    view.steps.stream()
        .filter(step -> step.topic() != NarrativeStep.Topic.WAIT)
        .forEach(
            step -> stretches.add(new TimeAxis.LabelledSpan(step.position(), step.position(), 0)));
    return TimeAxis.ByOrder.of(stretches, left(view));
  }

  /** Gives each bar of the lane the first track where it and its label are clear of the others. */
  private int assignTracks(int lane) {
    List<List<double[]>> used = new ArrayList<>();
    if (dots.stream().anyMatch(step -> view.excerpt.lanes.indexOf(step.process()) == lane)) {
      used.add(List.of(new double[] {0, Double.MAX_VALUE}));
    }
    int tier = 0;
    int floor = 0;
    for (int i = 0; i < bars.size(); i++) {
      if (bars.get(i).lane() == lane) {
        if (bars.get(i).tier() > tier) {
          tier = bars.get(i).tier();
          floor = used.size();
        }
        double[] own = extent(bars.get(i));
        int track = floor;
        while (track < used.size()
            && used.get(track).stream().anyMatch(other -> own[0] < other[1] && other[0] < own[1])) {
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
    return until == null
        ? axis.right() + OVERHANG
        : Math.max(axis.x(bar.from()) + 3, axis.x(until));
  }

  /**
   * From where to where the bar and its label reach. The label is inside, after it or before it.
   */
  private double[] extent(TimelineBar bar) {
    double start = axis.x(bar.from());
    double end = end(bar);
    if (end - start >= bar.labelWidth() - 0.5
        && (bar.symbol() != LegendSymbol.LEASE || bar.label().isEmpty())) {
      return new double[] {start, end};
    }
    boolean overflows = axis instanceof TimeAxis.ByTime && end + bar.labelWidth() > WIDTH - 12;
    return overflows && start - bar.labelWidth() > left(view)
        ? new double[] {start - bar.labelWidth(), end}
        : new double[] {start, end + bar.labelWidth()};
  }

  private double bottom() {
    return tops[tops.length - 1];
  }

  private double y(int lane, int track) {
    return tops[lane + 1] + PADDING + TRACK * (track + 0.5);
  }

  private void lanes() {
    for (int lane = tops[1] > 0 ? TimelineBar.FAULTS : 0;
        lane < view.excerpt.lanes.size();
        lane++) {
      String name =
          lane == TimelineBar.FAULTS ? "faults" : Wording.process(view.excerpt.lanes.get(lane));
      String css = lane == TimelineBar.FAULTS ? "warning" : "name";
      Point at = new Point(8, y(lane, 0));
      canvas.shape(
          Layer.BANDS,
          "row" + (lane % 2 == 0 ? " even" : ""),
          SvgPaths.box(0, tops[lane + 1], canvas.width, tops[lane + 2]));
      String stripe = lane % 2 == 0 ? "even" : "paper";
      canvas.shape(
          Layer.NAMES,
          "pinned " + stripe,
          SvgPaths.box(0, tops[lane + 1], left(view) - 12, tops[lane + 2]));
      canvas.forStep(0, 0, name, () -> canvas.laneName(css, at, FontMetrics.BOLD.fit(name, 150)));
    }
    for (NarrativeStep step : view.steps) {
      if (step.topic() == NarrativeStep.Topic.GAP && axis instanceof TimeAxis.ByOrder) {
        double x = axis.x(step.position());
        canvas.forStep(
            0,
            0,
            step.text(),
            () -> canvas.shape(Layer.BANDS, "gap", SvgPaths.box(x - 4, -2, x + 4, bottom())));
      }
    }
  }

  /** Shades the lanes that a fault struck. */
  private void faultBand(FaultSpan span) {
    double start = axis.x(span.from());
    double end = Math.max(start + 3, x(span.end()));
    for (int lane : view.lanes(span)) {
      canvas.shape(
          Layer.BANDS, "fault shadow", SvgPaths.box(start, tops[lane + 1], end, tops[lane + 2]));
    }
  }

  /** Without these, a lane would look idle wherever its events are left out. */
  private void otherHolds() {
    Set<Hold> drawn = view.holds.stream().map(HoldSpan::hold).collect(Collectors.toSet());
    Map<Integer, BitSet> columns = new TreeMap<>();
    HoldSpan.near(view.order, view.excerpt)
        .filter(hold -> !drawn.contains(hold) && at(hold.grant()).x() > left(view))
        .forEach(
            hold ->
                columns
                    .computeIfAbsent(view.excerpt.lane(hold.grant()), any -> new BitSet())
                    .set((int) at(hold.grant()).x()));
    columns.forEach(
        (lane, xs) ->
            canvas.shape(
                Layer.BARS,
                LegendSymbol.OTHER_HOLDS,
                SvgPaths.ticks(xs.stream(), tops[lane + 2] - 5)));
  }

  /** The end of the history lies past everything else. */
  private double x(AxisPosition position) {
    return position.place() >= view.order.size() ? axis.right() + OVERHANG : axis.x(position);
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

    double[] extent = extent(bar);
    canvas.forStep(
        bar.step(),
        bar.step(),
        view.text(bar.step()),
        () -> {
          canvas.shape(Layer.BARS, bar.symbol(), outline(bar, start, end, y, half));
          if (bar.culprit()) {
            canvas.shape(
                Layer.LINES, LegendSymbol.CULPRIT, outline(bar, start - 3, end + 3, y, half + 3));
          }
          if (!bar.label().isEmpty()) {
            boolean within = extent[0] >= start && extent[1] <= end;
            boolean solid =
                bar.symbol() == LegendSymbol.STUCK || bar.symbol() == LegendSymbol.REFUSED;
            String css =
                solid && within ? "inverse" : bar.culprit() ? "blamed" : solid ? "name" : "";
            double x = extent[0] < start ? extent[0] : extent[1] > end ? end : start;
            canvas.textFrom(css, bar.font(), new Point(x + 6, y), bar.label());
          }
        });
  }

  /** A bar with no end points onward. */
  private static String outline(TimelineBar bar, double start, double end, double y, double half) {
    if (bar.until() != null) {
      return SvgPaths.box(start, y - half, end, y + half);
    }
    return SvgPaths.through(
            List.of(
                new Point(start, y - half),
                new Point(end - half, y - half),
                new Point(end, y),
                new Point(end - half, y + half),
                new Point(start, y + half)))
        + "Z";
  }

  private Point at(int event) {
    return new Point(axis.x(view.order.position(event)), y(view.excerpt.lane(event), 0));
  }

  private void dots() {
    for (NarrativeStep step : dots) {
      int event = step.events().get(step.events().size() - 1);
      canvas.forStep(
          step.number(),
          step.number(),
          step.text(),
          () -> {
            if (view.isCulprit(step)) {
              canvas.shape(Layer.LINES, LegendSymbol.CULPRIT, SvgPaths.circle(at(event), 11));
            }
            SpaceTimeDiagram.drawUnstampedEvent(canvas, view.history, event, at(event));
            canvas.reserve(at(event), 12, 12);
          });
    }
    for (NarrativeStep step : dots) {
      Point at = at(step.events().get(step.events().size() - 1));
      // In a cluster nobody could tell whose number it is.
      boolean clustered =
          dots.stream()
              .filter(
                  other ->
                      other.number() != step.number() && other.process().equals(step.process()))
              .anyMatch(other -> Math.abs(axis.x(other.position()) - at.x()) < 8);
      if (clustered && !view.isCulprit(step)) {
        continue;
      }
      String number = Integer.toString(step.number());
      double offset = 14 + FontMetrics.LABEL.width(number) / 2;
      List<Point> places = List.of(at.plus(offset, -6), at.plus(-offset, -6), at.plus(offset, 10));
      canvas.forStep(
          step.number(),
          step.number(),
          step.text(),
          () -> canvas.label("number", FontMetrics.LABEL, places, number));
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
    String name = EventSentences.message(view.history, trace.send());
    canvas.forStep(
        from,
        to == 0 ? from : to,
        name,
        () -> {
          canvas.arrow(LegendSymbol.of(trace.fate()), List.of(start, end));
          if (!trace.fate().isFault() && (to == 0 || end.x() - start.x() < 20)) {
            return;
          }
          List<Point> places =
              List.of(start.toward(end, 0.5), start.toward(end, 0.3), start.toward(end, 0.7));
          canvas.label(
              trace.fate().isFault() ? "warning" : "",
              trace.fate().isFault() ? FontMetrics.BOLD : FontMetrics.LABEL,
              places,
              name);
        });
  }

  private void overlap() {
    Witness.Overlap overlap = view.explanation.overlap;
    if (overlap == null) {
      return;
    }
    List<Hold> holds = List.of(overlap.first(), overlap.second());
    double start = holds.stream().mapToDouble(hold -> at(hold.grant()).x()).max().orElseThrow();
    double end =
        holds.stream().mapToDouble(hold -> x(view.order.position(hold.end()))).min().orElseThrow();
    IntSummaryStatistics lanes =
        holds.stream().mapToInt(hold -> view.excerpt.lane(hold.grant())).summaryStatistics();
    if (start < end) {
      canvas.shape(
          Layer.BANDS,
          LegendSymbol.BOTH,
          SvgPaths.box(start, tops[lanes.getMin() + 1], end, tops[lanes.getMax() + 2]));
    }
  }
}
