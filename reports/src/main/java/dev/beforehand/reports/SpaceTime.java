package dev.beforehand.reports;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.Canvas.Layer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lamport's space-time diagram, with time running down: a lane a process, and a row a step. */
final class SpaceTime {
  static final int HEADER = 32;
  private static final int RADIUS = 10;

  private final Scene scene;
  private final History history;
  private final Grid grid;
  private final Canvas canvas;

  private SpaceTime(Scene scene, Grid grid) {
    this.scene = scene;
    this.history = scene.history;
    this.grid = grid;
    this.canvas = new Canvas(grid.width(), grid.bottom());
  }

  /** The names over the lanes. They are drawn apart, to stay in view while the rest scrolls. */
  static Drawing header(Scene scene, Grid grid) {
    Canvas canvas = new Canvas(grid.width(), HEADER);
    for (String name : scene.excerpt.lanes) {
      String fitted = Type.BOLD.fit(name, grid.laneWidth - 10);
      Point centre = new Point(grid.x(name), HEADER / 2.0);
      canvas.about(0, 0, Words.clause(name), () -> canvas.text("name", Type.BOLD, centre, fitted));
    }
    return canvas.finish("The processes");
  }

  /** The diagram. Only one that is {@code live}, on a page, has what shows on request. */
  static Drawing draw(Scene scene, Grid grid, boolean live) {
    SpaceTime diagram = new SpaceTime(scene, grid);
    diagram.lanes();
    diagram.waits();
    diagram.holds();
    for (int row = 0; row < scene.steps.size(); row++) {
      diagram.row(row, live);
    }
    Arrows arrows = new Arrows(scene, grid, diagram.canvas, diagram::reach);
    arrows.draw();
    diagram.bands();
    scene.steps.forEach(diagram::tag);
    arrows.label();
    if (live) {
      TickLines.draw(scene, grid, diagram.canvas);
    }
    return diagram.canvas.finish(
        "Space-time diagram of the numbered steps, with time running down");
  }

  private void lanes() {
    for (String name : scene.excerpt.lanes) {
      double x = grid.x(name);
      double from = 0;
      boolean down = false;
      int process = history.processes().indexOf(name);
      // A crash or a restart that is left out still shows in its lane.
      for (int event = 0; event < history.size(); event++) {
        if (history.process(event) == process && down != (history.type(event) == EventType.CRASH)) {
          double y = grid.y(scene.chronicle.of(event));
          lane(x, from, y, down);
          from = y;
          down = !down;
        }
      }
      lane(x, from, grid.bottom(), down);
      canvas.avoid(new Point(x, 0), new Point(x, grid.bottom()));
    }
  }

  /** Also a wait whose call and return are both left out, or its process would look idle. */
  private void waits() {
    for (Operation call : scene.chronicle.operations) {
      Moment from = scene.chronicle.of(call.invoke());
      Moment until = scene.chronicle.of(call.end());
      if (!call.f().equals(Event.RELEASE)
          && scene.excerpt.hasLane(call.invoke())
          && scene.excerpt.meets(from, until)
          && grid.y(from) < grid.y(until)) {
        Point start = grid.at(call.invoke());
        canvas.shape(
            Layer.BARS, Symbol.PENDING, Shapes.line(start, new Point(start.x(), grid.y(until))));
      }
    }
  }

  private void lane(double x, double from, double to, boolean down) {
    if (from >= to) {
      return;
    }
    String path = Shapes.line(new Point(x, from), new Point(x, to));
    if (down) {
      canvas.shape(Layer.BARS, Symbol.DOWN, path);
    } else {
      canvas.shape(Layer.BARS, "lane", path);
    }
  }

  private void holds() {
    for (Tenure tenure : scene.tenures) {
      double x = grid.at(tenure.hold().grant()).x();
      double top = grid.y(tenure.from());
      canvas.shape(Layer.BARS, Symbol.HOLD, Shapes.box(x - 7, top, x + 7, grid.y(tenure.until())));
      Tenure.Lease lease = tenure.lease();
      if (lease != null) {
        double end = Math.min(grid.y(lease.until()), grid.y(tenure.until()));
        canvas.shape(Layer.BARS, Symbol.LEASE, Shapes.box(x + 10, top, x + 14, Math.max(top, end)));
      }
    }
  }

  private void row(int row, boolean live) {
    Step step = scene.steps.get(row);
    double y = grid.y(row);
    if (step.kind() == Step.Kind.GAP) {
      canvas.shape(Layer.LINES, "gap", Shapes.box(0, y - 6, grid.width(), y + 6));
      return;
    }
    canvas.about(
        step.number(),
        step.number(),
        step.text(),
        () -> {
          String strip = Shapes.box(0, grid.top(row), grid.width(), grid.top(row + 1));
          canvas.shape(Layer.BANDS, "row" + (row % 2 == 0 ? " even" : ""), strip);
          canvas.text(
              "number",
              Type.LABEL,
              new Point(Grid.GUTTER / 2.0, y),
              Integer.toString(step.number()));
          if (step.kind() == Step.Kind.EVENTS) {
            node(step);
            if (live) {
              cones(row);
            }
          } else if (step.kind() == Step.Kind.LAPSE) {
            Point at = new Point(grid.x(step.process()) + 12, y);
            canvas.shape(Layer.NODES, "lapse", Shapes.line(at.plus(-4, 0), at.plus(8, 0)));
            canvas.reserve(at.plus(-8, 0), 34, 12);
          }
        });
  }

  private void node(Step step) {
    int first = step.events().get(0);
    Point at = grid.at(first);
    String stamp = stamp(step);
    double reach = reach(first);
    if (scene.isCulprit(step)) {
      int ring = stamp.isEmpty() ? 12 : RADIUS + 4;
      canvas.shape(Layer.NODES, Symbol.CULPRIT, Shapes.pill(at, 2 * reach, ring));
    }
    if (!stamp.isEmpty()) {
      canvas.shape(
          Layer.NODES, Symbol.STAMP, Shapes.pill(at, Type.LABEL.width(stamp) + 10, RADIUS));
      canvas.text("", Type.LABEL, at, stamp);
    } else {
      glyph(canvas, history, step.events().get(step.events().size() - 1), at);
    }
    canvas.reserve(at, 2 * reach, 2 * RADIUS + 6);
  }

  /** Draws an event that has no stamp. */
  static void glyph(Canvas canvas, History history, int event, Point at) {
    if (history.type(event) == EventType.CRASH) {
      canvas.shape(Layer.NODES, "crash", Shapes.cross(at, 6));
    } else if (history.type(event) == EventType.RESTART) {
      canvas.shape(Layer.NODES, "dot", Shapes.triangle(at, 6));
    } else if (Sentences.is(history, event, EventType.OK, Event.ACQUIRE)) {
      canvas.shape(Layer.NODES, "dot", Shapes.diamond(at, 8));
    } else {
      canvas.shape(Layer.NODES, "dot", Shapes.circle(at, 4));
    }
  }

  private String stamp(Step step) {
    String stamp = step.events().stream().map(grid::stamp).collect(Collectors.joining());
    return Type.LABEL.fit(stamp, grid.laneWidth - 24);
  }

  /** How far the mark of the event's step reaches to each side. */
  private double reach(int event) {
    Step step = scene.step(event);
    if (step == null) {
      return 0;
    }
    String stamp = stamp(step);
    double own = stamp.isEmpty() ? 8 : Math.max(RADIUS, Type.LABEL.width(stamp) / 2 + 5);
    return own + (scene.isCulprit(step) ? 4 : 0);
  }

  /** The stretches of lane that are shaded when this step is in the past or future of another. */
  private void cones(int row) {
    String process = scene.steps.get(row).process();
    IntPredicate own =
        other ->
            scene.steps.get(other).process().equals(process)
                && scene.steps.get(other).kind() == Step.Kind.EVENTS;
    double above = IntStream.range(0, row).filter(own).mapToDouble(grid::y).max().orElse(0);
    double below =
        IntStream.range(row + 1, scene.steps.size())
            .filter(own)
            .mapToDouble(grid::y)
            .min()
            .orElse(grid.bottom());
    double x = grid.x(process);
    canvas.shape(Layer.BARS, "cone-past", Shapes.box(x - 24, above, x + 24, grid.y(row)));
    canvas.shape(Layer.BARS, "cone-future", Shapes.box(x - 24, grid.y(row), x + 24, below));
  }

  /** A word beside the step, on the side where fewer arrows are. */
  private void tag(Step step) {
    String word =
        step.kind() == Step.Kind.LAPSE
            ? lapseLabel(step)
            : step.events().stream()
                .map(this::word)
                .filter(any -> !any.isEmpty())
                .reduce((a, b) -> b)
                .orElse("");
    if (word.isEmpty()) {
      return;
    }
    Point at = new Point(grid.x(step.process()), grid.y(scene.steps.indexOf(step)));
    Type type = scene.isCulprit(step) ? Type.BOLD : Type.LABEL;
    double offset =
        (step.events().isEmpty() ? 22 : reach(step.events().get(0))) + 6 + type.width(word) / 2;
    double side = at.x() <= (grid.width() + Grid.GUTTER) / 2.0 ? -offset : offset;
    List<Point> places = List.of(at.plus(side, 0), at.plus(-side, 0), at.plus(-side, -16));
    canvas.about(
        step.number(),
        step.number(),
        "",
        () -> canvas.label(scene.isCulprit(step) ? "blamed" : "tag", type, places, word));
  }

  private String lapseLabel(Step step) {
    return scene.tenures.stream()
        .filter(tenure -> tenure.lapse().equals(Optional.of(step.moment())))
        .findFirst()
        .orElseThrow()
        .lapseLabel();
  }

  private String word(int event) {
    String f = Objects.requireNonNullElse(history.f(event), "");
    boolean acquire = f.equalsIgnoreCase(Event.ACQUIRE);
    boolean release = f.equalsIgnoreCase(Event.RELEASE);
    return switch (history.type(event)) {
      case INVOKE -> acquire ? "asks" : release ? "releases" : Type.LABEL.fit(f, 70);
      case OK -> acquire ? "granted" : release ? "" : "ok";
      case FAIL -> "refused";
      case INFO -> "no answer";
      case CRASH -> "crashes";
      case RESTART -> "restarts";
      case LOCAL -> Type.LABEL.width(f) > 70 ? "" : Words.name(f);
      case SEND, RECEIVE -> "";
    };
  }

  private void bands() {
    for (Spell spell : scene.spells) {
      double top = grid.y(spell) - 11;
      double bottom = Math.max(top + 22, grid.y(spell.last()));

      for (int lane : scene.lanes(spell)) {
        double x = grid.x(lane);
        double half = grid.width(lane) / 2.0 - 6;
        String kind = Type.BOLD.fit(spell.fault().kind(), grid.laneWidth - 16);
        canvas.about(
            0,
            0,
            spell.clause(),
            () -> {
              canvas.shape(Layer.BARS, Symbol.FAULT, Shapes.box(x - half, top, x + half, bottom));
              canvas.label("warning", Type.BOLD, List.of(new Point(x, top + 11)), kind);
            });
      }
    }
    Witness.Overlap overlap = scene.proof.overlap;
    if (overlap != null) {
      both(overlap);
    }
  }

  private void both(Witness.Overlap overlap) {
    Point first = grid.at(overlap.first().grant());
    Point second = grid.at(overlap.second().grant());
    double top = Math.max(first.y(), second.y());
    double bottom =
        Math.min(
            grid.y(scene.chronicle.of(overlap.first().end())),
            grid.y(scene.chronicle.of(overlap.second().end())));
    if (top < bottom) {
      double left = Math.min(first.x(), second.x()) + 7;
      double right = Math.max(first.x(), second.x()) - 7;
      canvas.shape(Layer.BANDS, Symbol.BOTH, Shapes.box(left, top, right, bottom));
      Point middle = new Point((left + right) / 2, (top + bottom) / 2);
      List<Point> places =
          List.of(middle, new Point(middle.x(), bottom - 12), new Point(middle.x(), top + 26));
      canvas.label(
          "blamed", Type.BOLD, places, right - left > 170 ? "both hold the lock" : "both hold");
    }
  }
}
