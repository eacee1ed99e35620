package dev.beforehand.reports.diagram;

import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Draws the tick lines of Lamport's paper over a space-time diagram. The line of a clock value runs
 * above each process's first event whose stamp reaches that value.
 */
final class LamportTickLines {
  private LamportTickLines() {}

  static boolean applyTo(History history) {
    return history.stampKind().equals(Optional.of(Stamp.Scalar.class));
  }

  static void draw(ViolationView view, SpaceTimeLayout layout, Canvas canvas) {
    List<Integer> stamped = view.excerpt.events.stream().filter(view.history::isStamped).toList();
    List<Stamp> ticks = stamped.stream().map(view.history::stamp).distinct().sorted().toList();
    List<List<Point>> lines = ticks.stream().<List<Point>>map(any -> new ArrayList<>()).toList();
    for (int lane = 0; lane < view.excerpt.lanes.size(); lane++) {
      int passed = 0;
      Point above = new Point(layout.x(lane), 0);
      for (int event : stamped) {
        if (view.excerpt.lane(event) == lane) {
          int reached = Math.max(passed, ticks.indexOf(view.history.stamp(event)) + 1);
          spread(lines.subList(passed, reached), above, layout.at(event));
          passed = reached;
          above = layout.at(event);
        }
      }
      spread(lines.subList(passed, lines.size()), above, new Point(above.x(), layout.bottom()));
    }
    for (int tick = 0; tick < ticks.size(); tick++) {
      List<Point> points = lines.get(tick);
      Point end = new Point(layout.width() - 30, points.get(points.size() - 1).y());
      points.add(end);
      canvas.shape(Layer.BARS, "tick", SvgPaths.line(points));
      canvas.label(TextStyle.TICK, ticks.get(tick).toString(), end.plus(14, 0));
    }
  }

  /** Makes the lines cross a lane evenly spaced between two of its points. */
  private static void spread(List<List<Point>> lines, Point above, Point below) {
    for (int i = 0; i < lines.size(); i++) {
      lines.get(i).add(above.plus(0, (below.y() - above.y()) * (i + 1) / (lines.size() + 1)));
    }
  }
}
