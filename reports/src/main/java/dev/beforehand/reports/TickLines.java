package dev.beforehand.reports;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Lamport's tick lines. The line of a number runs above each lane's first event that reaches it.
 */
final class TickLines {
  private TickLines() {}

  static boolean apply(History history) {
    return history.stampKind().equals(Optional.of(Stamp.Scalar.class));
  }

  static void draw(Scene scene, Grid grid, Canvas canvas) {
    if (!apply(scene.history)) {
      return;
    }
    List<Integer> stamped = scene.excerpt.events.stream().filter(scene.history::isStamped).toList();
    List<Stamp> ticks =
        stamped.stream()
            .map(e -> requireNonNull(scene.history.stamp(e)))
            .distinct()
            .sorted()
            .toList();
    List<double[]> levels =
        IntStream.range(0, scene.excerpt.lanes.size())
            .mapToObj(
                lane ->
                    levels(
                        scene,
                        grid,
                        ticks,
                        stamped.stream().filter(e -> scene.excerpt.lane(e) == lane).toList()))
            .toList();
    for (int tick = 0; tick < ticks.size(); tick++) {
      List<Point> points = new ArrayList<>();
      for (int lane = 0; lane < levels.size(); lane++) {
        points.add(new Point(grid.x(lane), levels.get(lane)[tick]));
      }
      Point end = new Point(grid.width() - 30, points.get(points.size() - 1).y());
      points.add(end);
      canvas.shape(Canvas.Layer.BARS, "tick", Shapes.through(points));
      canvas.label("tick", Type.LABEL, List.of(end.plus(14, 0)), ticks.get(tick).toString());
    }
  }

  /** Where each tick crosses a lane. Those between two of its events share the space evenly. */
  private static double[] levels(Scene scene, Grid grid, List<Stamp> ticks, List<Integer> events) {
    double[] levels = new double[ticks.size()];
    int next = 0;
    double above = 0;
    for (int i = 0; i <= events.size(); i++) {
      boolean past = i == events.size();
      double below = past ? grid.bottom() : grid.at(events.get(i)).y();
      int count =
          (past ? ticks.size() : ticks.indexOf(scene.history.stamp(events.get(i))) + 1) - next;
      for (int k = 1; k <= count; k++) {
        levels[next++] = above + (below - above) * k / (count + 1);
      }
      above = below;
    }
    return levels;
  }
}
