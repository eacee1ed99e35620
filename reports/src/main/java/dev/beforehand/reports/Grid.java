package dev.beforehand.reports;

import dev.beforehand.histories.Stamp;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Where the lanes and rows of a space-time diagram lie. Each row is as high as its narrative. */
final class Grid {
  /** The least width of a step's text, which the style sheet grants too. */
  static final int TEXT_WIDTH = 440;

  static final int GUTTER = 36;
  static final int TAIL = 52;
  private static final int PADDING = 8;

  /** The width of a lane that has events. */
  final int laneWidth;

  private final Scene scene;
  private final int[] lefts;
  private final int[] tops;

  Grid(Scene scene) {
    this.scene = scene;
    List<String> names = scene.excerpt.lanes;
    Set<String> busy = scene.steps.stream().map(Step::process).collect(Collectors.toSet());
    long lanes =
        names.stream().filter(name -> scene.excerpt.isWhole() || busy.contains(name)).count();
    double stamps =
        scene.excerpt.events.stream()
            .mapToDouble(e -> Type.LABEL.width(stamp(e)) + 30)
            .max()
            .orElse(0);
    double widest = names.stream().mapToDouble(Grid::room).max().orElse(0);
    int roomy = names.size() <= 2 ? 230 : names.size() <= 3 ? 190 : lanes <= 5 ? 136 : 92;
    laneWidth = (int) Math.max(roomy, Math.min(Math.max(stamps, widest), 160));
    lefts = new int[names.size() + 1];
    lefts[0] = GUTTER;
    for (int lane = 0; lane < names.size(); lane++) {
      // The lane of a process whose events are all left out only shows where messages go.
      boolean idle = !scene.excerpt.isWhole() && !busy.contains(names.get(lane));
      int narrow = (int) Math.min(laneWidth, Math.max(48, room(names.get(lane))));
      lefts[lane + 1] = lefts[lane] + (idle ? narrow : laneWidth);
    }
    tops = new int[scene.steps.size() + 1];
    for (int row = 0; row < scene.steps.size(); row++) {
      Step step = scene.steps.get(row);
      int body = lines(scene, step).size() * Type.BODY.lineHeight;
      int notes = (faultLines(step).size() + stateLines(step).size()) * Type.LABEL.lineHeight;
      tops[row + 1] = tops[row] + Math.max(40, 2 * PADDING + body + notes);
    }
  }

  private static double room(String name) {
    return Type.BOLD.width(name) + 12;
  }

  static List<String> lines(Scene scene, Step step) {
    String time = scene.time(step);
    return Type.BODY.wrap(
        time.isEmpty() ? step.text() : step.text() + " (" + time + ")", TEXT_WIDTH);
  }

  static List<String> faultLines(Step step) {
    return step.faults().stream()
        .flatMap(fault -> Type.BOLD.wrap(fault, TEXT_WIDTH).stream())
        .toList();
  }

  static List<String> stateLines(Step step) {
    return step.after().isEmpty() ? List.of() : Type.LABEL.wrap(step.change("→"), TEXT_WIDTH);
  }

  /** The event's stamp, or nothing. A vector is given in the order of the lanes, if it can be. */
  String stamp(int event) {
    Stamp stamp = scene.history.stamp(event);
    if (stamp instanceof Stamp.Vector vector
        && scene.excerpt.lanes.containsAll(vector.entries().keySet())) {
      return scene.excerpt.lanes.stream()
          .map(name -> Long.toString(vector.get(name)))
          .collect(Collectors.joining(",", "[", "]"));
    }
    return stamp == null ? "" : Words.value(stamp.toString());
  }

  int width() {
    return lefts[lefts.length - 1] + 12;
  }

  int width(int lane) {
    return lefts[lane + 1] - lefts[lane];
  }

  int bottom() {
    return tops[tops.length - 1] + TAIL;
  }

  int top(int row) {
    return tops[row];
  }

  int height(int row) {
    return tops[row + 1] - tops[row];
  }

  double x(int lane) {
    return lefts[lane] + width(lane) / 2.0;
  }

  double x(String process) {
    return x(scene.excerpt.lanes.indexOf(process));
  }

  /** The level of a row's first line. */
  double y(int row) {
    return tops[row] + PADDING + 10;
  }

  /** The level of the last row that is not later than the moment, or just below it. */
  double y(Moment moment) {
    if (moment.place() >= scene.chronicle.size()) {
      return bottom() - 6;
    }
    int row = -1;
    while (row + 1 < scene.steps.size()
        && scene.steps.get(row + 1).moment().place() <= moment.place()) {
      row++;
    }
    if (row < 0) {
      return 0;
    }
    boolean between =
        moment.place() % 1 != 0 && scene.steps.get(row).moment().place() < moment.place();
    return between ? tops[row + 1] : y(row);
  }

  Point at(int event) {
    return new Point(x(scene.excerpt.lane(event)), y(scene.chronicle.of(event)));
  }

  /** The level at which a fault's own step stands. */
  double y(Spell spell) {
    return y(scene.steps.stream().map(Step::number).toList().indexOf(scene.number(spell)));
  }
}
