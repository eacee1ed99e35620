package dev.beforehand.reports.diagram;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.FontMetrics;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Lamport's tick lines. The line of a number runs above each lane's first event that reaches it.
 */
public final class LamportTickLines {
  private LamportTickLines() {}

  public static boolean applyTo(History history) {
    return history.stampKind().equals(Optional.of(Stamp.Scalar.class));
  }

  public static void draw(ViolationView view, SpaceTimeLayout layout, Canvas canvas) {
    if (!applyTo(view.history)) {
      return;
    }
    List<Integer> stamped = view.excerpt.events.stream().filter(view.history::isStamped).toList();
    List<Stamp> ticks =
        stamped.stream()
            .map(e -> requireNonNull(view.history.stamp(e)))
            .distinct()
            .sorted()
            .toList();
    List<double[]> levels =
        IntStream.range(0, view.excerpt.lanes.size())
            .mapToObj(
                lane ->
                    levels(
                        view,
                        layout,
                        ticks,
                        stamped.stream().filter(e -> view.excerpt.lane(e) == lane).toList()))
            .toList();
    for (int tick = 0; tick < ticks.size(); tick++) {
      List<Point> points = new ArrayList<>();
      for (int lane = 0; lane < levels.size(); lane++) {
        points.add(new Point(layout.x(lane), levels.get(lane)[tick]));
      }
      Point end = new Point(layout.width() - 30, points.get(points.size() - 1).y());
      points.add(end);
      canvas.shape(Canvas.Layer.BARS, "tick", SvgPaths.through(points));
      canvas.label("tick", FontMetrics.LABEL, List.of(end.plus(14, 0)), ticks.get(tick).toString());
    }
  }

  /** Where each tick crosses a lane. Those between two of its events share the space evenly. */
  private static double[] levels(
      ViolationView view, SpaceTimeLayout layout, List<Stamp> ticks, List<Integer> events) {
    double[] levels = new double[ticks.size()];
    int next = 0;
    double above = 0;
    for (int i = 0; i <= events.size(); i++) {
      boolean past = i == events.size();
      double below = past ? layout.bottom() : layout.at(events.get(i)).y();
      int count =
          (past ? ticks.size() : ticks.indexOf(view.history.stamp(events.get(i))) + 1) - next;
      for (int k = 1; k <= count; k++) {
        levels[next++] = above + (below - above) * k / (count + 1);
      }
      above = below;
    }
    return levels;
  }
}
