package dev.beforehand.reports;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.reports.Canvas.Layer;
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
final class Timeline {
  static final int WIDTH = 1200;
  private static final int TRACK = 28;
  private static final int PADDING = 6;
  // How far a bar with no end reaches past everything else.
  private static final int OVERHANG = 30;

  private final Scene scene;
  private final Axis axis;
  private final List<Bar> bars;
  private final List<Step> dots;
  private final int[] tracks;
  // The top of each lane, from that of the faults on, and then the bottom of the last.
  private final double[] tops;
  private final Canvas canvas;

  private Timeline(Scene scene, Axis axis, List<Bar> bars, List<Step> dots) {
    this.scene = scene;
    this.axis = axis;
    this.bars = bars;
    this.dots = dots;
    tracks = new int[bars.size()];
    tops = new double[scene.excerpt.lanes.size() + 2];
    for (int lane = Bar.FAULTS; lane < scene.excerpt.lanes.size(); lane++) {
      int used = pack(lane);
      boolean empty = lane == Bar.FAULTS && used == 0;
      tops[lane + 2] = tops[lane + 1] + (empty ? 0 : Math.max(1, used) * TRACK + 2 * PADDING);
    }
    double right = bars.stream().mapToDouble(bar -> extent(bar)[1]).max().orElse(0);
    canvas =
        new Canvas(
            Math.max(right, Math.max(axis.right() + OVERHANG + 30, 420)) + 12, bottom() + 28);
  }

  /** The timeline by real time, or else by the order of events. */
  static Drawing draw(Scene scene, boolean timed) {
    List<Bar> bars = Bar.of(scene);
    Set<Integer> calls = new HashSet<>();
    if (!scene.history.hasMessages()) {
      scene.excerpt.operations.forEach(call -> calls.add(call.invoke()));
    }
    List<Step> dots =
        scene.steps.stream()
            .filter(step -> !step.events().isEmpty() && !calls.contains(step.events().get(0)))
            .toList();
    Timeline timeline =
        new Timeline(scene, timed ? timed(scene) : ordered(scene, bars), bars, dots);
    timeline.lanes();
    scene.spells.forEach(timeline::band);
    if (timed) {
      timeline.otherHolds();
    }
    IntStream.range(0, bars.size()).forEach(timeline::bar);
    timeline.dots();
    scene.flights.forEach(timeline::message);
    timeline.overlap();
    timeline.axis.draw(timeline.canvas, timeline.bottom());
    return timeline.canvas.finish("Timeline of the numbered steps, with time running to the right");
  }

  private static double left(Scene scene) {
    return 28
        + Math.min(
            150,
            scene.excerpt.lanes.stream()
                .mapToDouble(name -> Type.BOLD.width(Words.process(name)))
                .reduce(44, Math::max));
  }

  private static Axis timed(Scene scene) {
    LongSummaryStatistics times =
        Stream.concat(
                scene.excerpt.events.stream().map(scene.chronicle::of),
                scene.tenures.stream().flatMap(tenure -> tenure.lapse().stream()))
            .mapToLong(Moment::time)
            .summaryStatistics();
    return new Axis.Timed(
        scene.chronicle.origin(),
        times.getMin(),
        times.getMax(),
        left(scene),
        WIDTH - OVERHANG - 42);
  }

  private static Axis ordered(Scene scene, List<Bar> bars) {
    List<Axis.Stretch> stretches = new ArrayList<>();
    for (Bar bar : bars) {
      Moment until = Objects.requireNonNullElse(bar.until(), bar.from());
      boolean inside = bar.symbol() != Symbol.LEASE && bar.lane() != Bar.FAULTS;
      stretches.add(new Axis.Stretch(bar.from(), until, inside ? bar.room() : 0));
    }
    scene.steps.stream()
        .filter(step -> step.kind() != Step.Kind.WAIT)
        .forEach(step -> stretches.add(new Axis.Stretch(step.moment(), step.moment(), 0)));
    return Axis.Ordered.of(stretches, left(scene));
  }

  /** Gives each bar of the lane the first track where it and its label are clear of the others. */
  private int pack(int lane) {
    List<List<double[]>> used = new ArrayList<>();
    if (dots.stream().anyMatch(step -> scene.excerpt.lanes.indexOf(step.process()) == lane)) {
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

  private double end(Bar bar) {
    Moment until = bar.until();
    return until == null
        ? axis.right() + OVERHANG
        : Math.max(axis.x(bar.from()) + 3, axis.x(until));
  }

  /**
   * From where to where the bar and its label reach. The label is inside, after it or before it.
   */
  private double[] extent(Bar bar) {
    double start = axis.x(bar.from());
    double end = end(bar);
    if (end - start >= bar.room() - 0.5
        && (bar.symbol() != Symbol.LEASE || bar.label().isEmpty())) {
      return new double[] {start, end};
    }
    boolean overflows = axis instanceof Axis.Timed && end + bar.room() > WIDTH - 12;
    return overflows && start - bar.room() > left(scene)
        ? new double[] {start - bar.room(), end}
        : new double[] {start, end + bar.room()};
  }

  private double bottom() {
    return tops[tops.length - 1];
  }

  private double y(int lane, int track) {
    return tops[lane + 1] + PADDING + TRACK * (track + 0.5);
  }

  private void lanes() {
    for (int lane = tops[1] > 0 ? Bar.FAULTS : 0; lane < scene.excerpt.lanes.size(); lane++) {
      String name = lane == Bar.FAULTS ? "faults" : Words.process(scene.excerpt.lanes.get(lane));
      String css = lane == Bar.FAULTS ? "warning" : "name";
      Point at = new Point(8, y(lane, 0));
      canvas.shape(
          Layer.BANDS,
          "row" + (lane % 2 == 0 ? " even" : ""),
          Shapes.box(0, tops[lane + 1], canvas.width, tops[lane + 2]));
      String stripe = lane % 2 == 0 ? "even" : "paper";
      canvas.shape(
          Layer.NAMES,
          "pinned " + stripe,
          Shapes.box(0, tops[lane + 1], left(scene) - 12, tops[lane + 2]));
      canvas.about(0, 0, name, () -> canvas.pin(css, at, Type.BOLD.fit(name, 150)));
    }
    for (Step step : scene.steps) {
      if (step.kind() == Step.Kind.GAP && axis instanceof Axis.Ordered) {
        double x = axis.x(step.moment());
        canvas.about(
            0,
            0,
            step.text(),
            () -> canvas.shape(Layer.BANDS, "gap", Shapes.box(x - 4, -2, x + 4, bottom())));
      }
    }
  }

  /** Shades the lanes that a fault struck. */
  private void band(Spell spell) {
    double start = axis.x(spell.from());
    double end = Math.max(start + 3, x(spell.last()));
    for (int lane : scene.lanes(spell)) {
      canvas.shape(
          Layer.BANDS, "fault shadow", Shapes.box(start, tops[lane + 1], end, tops[lane + 2]));
    }
  }

  /** Without these, a lane would look idle wherever its events are left out. */
  private void otherHolds() {
    Set<Hold> drawn = scene.tenures.stream().map(Tenure::hold).collect(Collectors.toSet());
    Map<Integer, BitSet> columns = new TreeMap<>();
    Tenure.near(scene.chronicle, scene.excerpt)
        .filter(hold -> !drawn.contains(hold) && at(hold.grant()).x() > left(scene))
        .forEach(
            hold ->
                columns
                    .computeIfAbsent(scene.excerpt.lane(hold.grant()), any -> new BitSet())
                    .set((int) at(hold.grant()).x()));
    columns.forEach(
        (lane, xs) ->
            canvas.shape(
                Layer.BARS, Symbol.OTHER_HOLDS, Shapes.ticks(xs.stream(), tops[lane + 2] - 5)));
  }

  /** The end of the history lies past everything else. */
  private double x(Moment moment) {
    return moment.place() >= scene.chronicle.size() ? axis.right() + OVERHANG : axis.x(moment);
  }

  private void bar(int index) {
    Bar bar = bars.get(index);
    double start = axis.x(bar.from());
    double end = end(bar);
    double y = y(bar.lane(), tracks[index]);
    double half = bar.symbol() == Symbol.LEASE ? 2 : 10;
    if (bar.symbol() == Symbol.STUCK) {
      canvas.shape(Layer.BANDS, "stuck shadow", Shapes.box(start, 0, end, bottom()));
    }

    double[] extent = extent(bar);
    canvas.about(
        bar.step(),
        bar.step(),
        scene.text(bar.step()),
        () -> {
          canvas.shape(Layer.BARS, bar.symbol(), outline(bar, start, end, y, half));
          if (bar.culprit()) {
            canvas.shape(
                Layer.LINES, Symbol.CULPRIT, outline(bar, start - 3, end + 3, y, half + 3));
          }
          if (!bar.label().isEmpty()) {
            boolean within = extent[0] >= start && extent[1] <= end;
            boolean solid = bar.symbol() == Symbol.STUCK || bar.symbol() == Symbol.REFUSED;
            String css =
                solid && within ? "inverse" : bar.culprit() ? "blamed" : solid ? "name" : "";
            double x = extent[0] < start ? extent[0] : extent[1] > end ? end : start;
            canvas.textFrom(css, bar.type(), new Point(x + 6, y), bar.label());
          }
        });
  }

  /** A bar with no end points onward. */
  private static String outline(Bar bar, double start, double end, double y, double half) {
    if (bar.until() != null) {
      return Shapes.box(start, y - half, end, y + half);
    }
    return Shapes.through(
            List.of(
                new Point(start, y - half),
                new Point(end - half, y - half),
                new Point(end, y),
                new Point(end - half, y + half),
                new Point(start, y + half)))
        + "Z";
  }

  private Point at(int event) {
    return new Point(axis.x(scene.chronicle.of(event)), y(scene.excerpt.lane(event), 0));
  }

  private void dots() {
    for (Step step : dots) {
      int event = step.events().get(step.events().size() - 1);
      canvas.about(
          step.number(),
          step.number(),
          step.text(),
          () -> {
            if (scene.isCulprit(step)) {
              canvas.shape(Layer.LINES, Symbol.CULPRIT, Shapes.circle(at(event), 11));
            }
            SpaceTime.glyph(canvas, scene.history, event, at(event));
            canvas.reserve(at(event), 12, 12);
          });
    }
    for (Step step : dots) {
      Point at = at(step.events().get(step.events().size() - 1));
      // In a cluster nobody could tell whose number it is.
      boolean clustered =
          dots.stream()
              .filter(
                  other ->
                      other.number() != step.number() && other.process().equals(step.process()))
              .anyMatch(other -> Math.abs(axis.x(other.moment()) - at.x()) < 8);
      if (clustered && !scene.isCulprit(step)) {
        continue;
      }
      String number = Integer.toString(step.number());
      double offset = 14 + Type.LABEL.width(number) / 2;
      List<Point> places = List.of(at.plus(offset, -6), at.plus(-offset, -6), at.plus(offset, 10));
      canvas.about(
          step.number(),
          step.number(),
          step.text(),
          () -> canvas.label("number", Type.LABEL, places, number));
    }
  }

  private void message(Flight flight) {
    int from = scene.number(flight.send());
    int to = scene.number(flight.receipt());
    int lane = flight.target() == null ? -1 : scene.excerpt.lanes.indexOf(flight.target());
    if (from == 0
        || lane < 0
        || lane == scene.excerpt.lane(flight.send())
        || (to == 0 && flight.receipt() != History.NONE)) {
      return;
    }
    Point start = at(flight.send());
    Point end =
        to > 0
            ? at(flight.receipt()).advance(start, 5)
            : start.toward(new Point(start.x() + 40, y(lane, 0)), 0.7);
    String name = Sentences.message(scene.history, flight.send());
    canvas.about(
        from,
        to == 0 ? from : to,
        name,
        () -> {
          canvas.arrow(Symbol.of(flight.fate()), List.of(start, end));
          if (!flight.fate().isFault() && (to == 0 || end.x() - start.x() < 20)) {
            return;
          }
          List<Point> places =
              List.of(start.toward(end, 0.5), start.toward(end, 0.3), start.toward(end, 0.7));
          canvas.label(
              flight.fate().isFault() ? "warning" : "",
              flight.fate().isFault() ? Type.BOLD : Type.LABEL,
              places,
              name);
        });
  }

  private void overlap() {
    Witness.Overlap overlap = scene.proof.overlap;
    if (overlap == null) {
      return;
    }
    List<Hold> holds = List.of(overlap.first(), overlap.second());
    double start = holds.stream().mapToDouble(hold -> at(hold.grant()).x()).max().orElseThrow();
    double end =
        holds.stream().mapToDouble(hold -> x(scene.chronicle.of(hold.end()))).min().orElseThrow();
    IntSummaryStatistics lanes =
        holds.stream().mapToInt(hold -> scene.excerpt.lane(hold.grant())).summaryStatistics();
    if (start < end) {
      canvas.shape(
          Layer.BANDS,
          Symbol.BOTH,
          Shapes.box(start, tops[lanes.getMin() + 1], end, tops[lanes.getMax() + 2]));
    }
  }
}
