package dev.beforehand.reports.diagram;

import dev.beforehand.histories.Stamp;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.TextStyle;
import dev.beforehand.reports.text.Wording;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The coordinates of the lanes, rows and events of a space-time diagram. Each row is as high as the
 * text of its step, which stands beside it.
 */
final class SpaceTimeLayout {
  /** The least width of a step's text, which the style sheet grants too. */
  static final int TEXT_WIDTH = 440;

  static final int GUTTER = 36;
  static final int TAIL = 52;

  /** Half the height of an event's mark with its stamp. */
  static final int RADIUS = 10;

  private static final int PADDING = 8;
  private static final int GAP_HEIGHT = 24;
  // The room for lanes beside the text, in a window of 1,024 pixels and in one of 1,280, each with
  // a scroll bar.
  private static final int FEW_LANES_WIDTH = 414;
  private static final int MANY_LANES_WIDTH = 670;
  private static final int MIN_LANE = 76;

  /** The width of a lane that has events. */
  final int laneWidth;

  private final ViolationView view;
  private final int[] lefts;
  private final int[] tops;

  SpaceTimeLayout(ViolationView view) {
    this.view = view;
    List<String> names = view.excerpt.lanes;
    Set<String> busy = view.steps.stream().map(NarrativeStep::process).collect(Collectors.toSet());
    long lanes =
        names.stream().filter(name -> view.excerpt.isWhole() || busy.contains(name)).count();
    double stamps = view.excerpt.events.stream().mapToDouble(this::stampWidth).max().orElse(0);
    double widest = names.stream().mapToDouble(SpaceTimeLayout::nameWidth).max().orElse(0);
    int preferred = names.size() <= 3 ? FEW_LANES_WIDTH / Math.max(2, names.size()) : 136;
    long room =
        Math.max(MIN_LANE, (MANY_LANES_WIDTH - 48 * (names.size() - lanes)) / Math.max(1, lanes));
    laneWidth =
        (int) Math.min((double) room, Math.max(preferred, Math.min(Math.max(stamps, widest), 160)));
    lefts = new int[names.size() + 1];
    lefts[0] = GUTTER;
    for (int lane = 0; lane < names.size(); lane++) {
      // The lane of a process whose events are all left out only shows where messages go.
      boolean idle = !view.excerpt.isWhole() && !busy.contains(names.get(lane));
      int narrow = (int) Math.min(laneWidth, Math.max(48, nameWidth(names.get(lane))));
      lefts[lane + 1] = lefts[lane] + (idle ? narrow : laneWidth);
    }
    tops = new int[view.steps.size() + 1];
    for (int row = 0; row < view.steps.size(); row++) {
      NarrativeStep step = view.steps.get(row);
      int body = lines(step).size() * TextStyle.BODY.lineHeight;
      int notes = (faultLines(step).size() + stateLines(step).size()) * TextStyle.TAG.lineHeight;
      tops[row + 1] =
          tops[row] + (isGap(row) ? GAP_HEIGHT : Math.max(40, 2 * PADDING + body + notes));
    }
  }

  private boolean isGap(int row) {
    return view.steps.get(row).topic() == NarrativeStep.Topic.GAP;
  }

  private static double nameWidth(String name) {
    return TextStyle.NAME.width(name) + 12;
  }

  private double stampWidth(int event) {
    return TextStyle.PLAIN.width(stamp(event)) + 30;
  }

  List<String> lines(NarrativeStep step) {
    String time = view.time(step);
    return TextStyle.BODY.wrap(
        time.isEmpty() ? step.text() : step.text() + " (" + time + ")", TEXT_WIDTH);
  }

  static List<String> faultLines(NarrativeStep step) {
    return step.faults().stream()
        .flatMap(fault -> TextStyle.WARNING.wrap(fault, TEXT_WIDTH).stream())
        .toList();
  }

  static List<String> stateLines(NarrativeStep step) {
    return Stream.concat(Stream.of(step.change(), step.details()), step.log().stream())
        .filter(line -> !line.isEmpty())
        .flatMap(line -> TextStyle.TAG.wrap(line, TEXT_WIDTH).stream())
        .toList();
  }

  /** The event's stamp, or nothing. A vector is given in the order of the lanes, if it can be. */
  private String stamp(int event) {
    Stamp stamp = view.history.stamp(event);
    if (stamp instanceof Stamp.Vector vector
        && view.excerpt.lanes.containsAll(vector.entries().keySet())) {
      return view.excerpt.lanes.stream()
          .map(name -> Long.toString(vector.get(name)))
          .collect(Collectors.joining(",", "[", "]"));
    }
    return stamp == null ? "" : Wording.value(stamp.toString());
  }

  /** The step's stamp, or nothing. Of a vector that is wider than its lane, it is the own entry. */
  String stamp(NarrativeStep step) {
    String stamp = step.events().stream().map(this::stamp).collect(Collectors.joining());
    for (int event : step.events()) {
      if (view.history.stamp(event) instanceof Stamp.Vector vector
          && TextStyle.PLAIN.width(stamp) > laneWidth - 24) {
        stamp = "…" + vector.get(step.process()) + "…";
      }
    }
    return TextStyle.PLAIN.fit(stamp, laneWidth - 24);
  }

  /** How far the mark of the event's step reaches to each side. */
  double markRadius(int event) {
    NarrativeStep step = view.step(event);
    if (step == null) {
      return 0;
    }
    String stamp = stamp(step);
    double own = stamp.isEmpty() ? 8 : Math.max(RADIUS, TextStyle.PLAIN.width(stamp) / 2 + 5);
    return own + (view.isCulprit(step) ? 4 : 0);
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
    return x(view.excerpt.lanes.indexOf(process));
  }

  /** The level of a row's first line. */
  double y(int row) {
    return tops[row] + (isGap(row) ? GAP_HEIGHT / 2 : PADDING + 10);
  }

  /** The level of the last row that is not later than the position, or just below it. */
  double y(AxisPosition position) {
    if (position.place() >= view.order.size()) {
      return bottom() - 6;
    }
    int row = -1;
    while (row + 1 < view.steps.size()
        && view.steps.get(row + 1).position().place() <= position.place()) {
      row++;
    }
    if (row < 0) {
      return 0;
    }
    boolean between =
        position.place() % 1 != 0 && view.steps.get(row).position().place() < position.place();
    return between ? tops[row + 1] : y(row);
  }

  double yOf(int event) {
    return y(view.order.position(event));
  }

  /** The point of a step's row in its process's lane. */
  Point at(NarrativeStep step) {
    return new Point(x(step.process()), y(view.steps.indexOf(step)));
  }

  Point at(int event) {
    return new Point(x(view.excerpt.lane(event)), yOf(event));
  }

  /** The level at which a fault's own step stands. */
  double y(FaultSpan span) {
    return y(view.steps.stream().map(NarrativeStep::number).toList().indexOf(view.number(span)));
  }
}
