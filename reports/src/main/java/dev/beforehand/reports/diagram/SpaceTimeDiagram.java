package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.AxisPosition;
import dev.beforehand.reports.story.EventSentences;
import dev.beforehand.reports.story.FaultSpan;
import dev.beforehand.reports.story.HoldSpan;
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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lamport's space-time diagram, with time running down: a lane a process, and a row a step. */
public final class SpaceTimeDiagram {
  public static final int HEADER = 32;
  private static final int RADIUS = 10;

  private final ViolationView view;
  private final History history;
  private final SpaceTimeLayout layout;
  private final Canvas canvas;

  private SpaceTimeDiagram(ViolationView view, SpaceTimeLayout layout) {
    this.view = view;
    this.history = view.history;
    this.layout = layout;
    this.canvas = new Canvas(layout.width(), layout.bottom());
  }

  /** The names over the lanes. They are drawn apart, to stay in view while the rest scrolls. */
  public static Drawing header(ViolationView view, SpaceTimeLayout layout) {
    Canvas canvas = new Canvas(layout.width(), HEADER);
    for (String name : view.excerpt.lanes) {
      String fitted = FontMetrics.BOLD.fit(name, layout.laneWidth - 10);
      Point centre = new Point(layout.x(name), HEADER / 2.0);
      canvas.forStep(
          0, 0, Wording.clause(name), () -> canvas.text("name", FontMetrics.BOLD, centre, fitted));
    }
    return canvas.finish("The processes");
  }

  /** The diagram. Only one that is {@code live}, on a page, has what shows on request. */
  public static Drawing draw(ViolationView view, SpaceTimeLayout layout, boolean live) {
    SpaceTimeDiagram diagram = new SpaceTimeDiagram(view, layout);
    diagram.lanes();
    diagram.waits();
    diagram.holds();
    for (int row = 0; row < view.steps.size(); row++) {
      diagram.row(row, live);
    }
    SpaceTimeArrows arrows = new SpaceTimeArrows(view, layout, diagram.canvas, diagram::markRadius);
    arrows.draw();
    diagram.faultBands();
    view.steps.forEach(diagram::tag);
    arrows.label();
    if (live) {
      LamportTickLines.draw(view, layout, diagram.canvas);
    }
    return diagram.canvas.finish(
        "Space-time diagram of the numbered steps, with time running down");
  }

  private void lanes() {
    for (String name : view.excerpt.lanes) {
      double x = layout.x(name);
      double from = 0;
      boolean down = false;
      int process = history.processes().indexOf(name);
      // A crash or a restart that is left out still shows in its lane.
      for (int event = 0; event < history.size(); event++) {
        if (history.process(event) == process && down != (history.type(event) == EventType.CRASH)) {
          double y = layout.y(view.order.position(event));
          lane(x, from, y, down);
          from = y;
          down = !down;
        }
      }
      lane(x, from, layout.bottom(), down);
      canvas.avoid(new Point(x, 0), new Point(x, layout.bottom()));
    }
  }

  /** Also a wait whose call and return are both left out, or its process would look idle. */
  private void waits() {
    for (Operation call : view.order.operations) {
      AxisPosition from = view.order.position(call.invoke());
      AxisPosition until = view.order.position(call.end());
      if (!call.f().equals(Event.RELEASE)
          && view.excerpt.hasLane(call.invoke())
          && view.excerpt.meets(from, until)
          && layout.y(from) < layout.y(until)) {
        Point start = layout.at(call.invoke());
        canvas.shape(
            Layer.BARS,
            LegendSymbol.PENDING,
            SvgPaths.line(start, new Point(start.x(), layout.y(until))));
      }
    }
  }

  private void lane(double x, double from, double to, boolean down) {
    if (from >= to) {
      return;
    }
    String path = SvgPaths.line(new Point(x, from), new Point(x, to));
    if (down) {
      canvas.shape(Layer.BARS, LegendSymbol.DOWN, path);
    } else {
      canvas.shape(Layer.BARS, "lane", path);
    }
  }

  private void holds() {
    for (HoldSpan span : view.holds) {
      double x = layout.at(span.hold().grant()).x();
      double top = layout.y(span.from());
      canvas.shape(
          Layer.BARS, LegendSymbol.HOLD, SvgPaths.box(x - 7, top, x + 7, layout.y(span.until())));
      HoldSpan.LeaseSpan lease = span.lease();
      if (lease != null) {
        double end = Math.min(layout.y(lease.until()), layout.y(span.until()));
        canvas.shape(
            Layer.BARS, LegendSymbol.LEASE, SvgPaths.box(x + 10, top, x + 14, Math.max(top, end)));
      }
    }
  }

  private void row(int row, boolean live) {
    NarrativeStep step = view.steps.get(row);
    double y = layout.y(row);
    if (step.topic() == NarrativeStep.Topic.GAP) {
      canvas.shape(Layer.LINES, "gap", SvgPaths.box(0, y - 6, layout.width(), y + 6));
      return;
    }
    canvas.forStep(
        step.number(),
        step.number(),
        step.text(),
        () -> {
          String strip = SvgPaths.box(0, layout.top(row), layout.width(), layout.top(row + 1));
          canvas.shape(Layer.BANDS, "row" + (row % 2 == 0 ? " even" : ""), strip);
          canvas.text(
              "number",
              FontMetrics.LABEL,
              new Point(SpaceTimeLayout.GUTTER / 2.0, y),
              Integer.toString(step.number()));
          if (step.topic() == NarrativeStep.Topic.EVENTS) {
            node(step);
            if (live) {
              cones(row);
            }
          } else if (step.topic() == NarrativeStep.Topic.LAPSE) {
            Point at = new Point(layout.x(step.process()) + 12, y);
            canvas.shape(Layer.NODES, "lapse", SvgPaths.line(at.plus(-4, 0), at.plus(8, 0)));
            canvas.reserve(at.plus(-8, 0), 34, 12);
          }
        });
  }

  private void node(NarrativeStep step) {
    int first = step.events().get(0);
    Point at = layout.at(first);
    String stamp = stamp(step);
    double reach = markRadius(first);
    if (view.isCulprit(step)) {
      int ring = stamp.isEmpty() ? 12 : RADIUS + 4;
      canvas.shape(Layer.NODES, LegendSymbol.CULPRIT, SvgPaths.pill(at, 2 * reach, ring));
    }
    if (!stamp.isEmpty()) {
      canvas.shape(
          Layer.NODES,
          LegendSymbol.STAMP,
          SvgPaths.pill(at, FontMetrics.LABEL.width(stamp) + 10, RADIUS));
      canvas.text("", FontMetrics.LABEL, at, stamp);
    } else {
      drawUnstampedEvent(canvas, history, step.events().get(step.events().size() - 1), at);
    }
    canvas.reserve(at, 2 * reach, 2 * RADIUS + 6);
  }

  /** Draws an event that has no stamp. */
  public static void drawUnstampedEvent(Canvas canvas, History history, int event, Point at) {
    if (history.type(event) == EventType.CRASH) {
      canvas.shape(Layer.NODES, "crash", SvgPaths.cross(at, 6));
    } else if (history.type(event) == EventType.RESTART) {
      canvas.shape(Layer.NODES, "dot", SvgPaths.triangle(at, 6));
    } else if (EventSentences.is(history, event, EventType.OK, Event.ACQUIRE)) {
      canvas.shape(Layer.NODES, "dot", SvgPaths.diamond(at, 8));
    } else {
      canvas.shape(Layer.NODES, "dot", SvgPaths.circle(at, 4));
    }
  }

  private String stamp(NarrativeStep step) {
    String stamp = step.events().stream().map(layout::stamp).collect(Collectors.joining());
    return FontMetrics.LABEL.fit(stamp, layout.laneWidth - 24);
  }

  /** How far the mark of the event's step reaches to each side. */
  private double markRadius(int event) {
    NarrativeStep step = view.step(event);
    if (step == null) {
      return 0;
    }
    String stamp = stamp(step);
    double own = stamp.isEmpty() ? 8 : Math.max(RADIUS, FontMetrics.LABEL.width(stamp) / 2 + 5);
    return own + (view.isCulprit(step) ? 4 : 0);
  }

  /** The stretches of lane that are shaded when this step is in the past or future of another. */
  private void cones(int row) {
    String process = view.steps.get(row).process();
    IntPredicate own =
        other ->
            view.steps.get(other).process().equals(process)
                && view.steps.get(other).topic() == NarrativeStep.Topic.EVENTS;
    double above = IntStream.range(0, row).filter(own).mapToDouble(layout::y).max().orElse(0);
    double below =
        IntStream.range(row + 1, view.steps.size())
            .filter(own)
            .mapToDouble(layout::y)
            .min()
            .orElse(layout.bottom());
    double x = layout.x(process);
    canvas.shape(Layer.BARS, "cone-past", SvgPaths.box(x - 24, above, x + 24, layout.y(row)));
    canvas.shape(Layer.BARS, "cone-future", SvgPaths.box(x - 24, layout.y(row), x + 24, below));
  }

  /** A word beside the step, on the side where fewer arrows are. */
  private void tag(NarrativeStep step) {
    String word =
        step.topic() == NarrativeStep.Topic.LAPSE
            ? expiryLabel(step)
            : step.events().stream()
                .map(this::word)
                .filter(any -> !any.isEmpty())
                .reduce((a, b) -> b)
                .orElse("");
    if (word.isEmpty()) {
      return;
    }
    Point at = new Point(layout.x(step.process()), layout.y(view.steps.indexOf(step)));
    FontMetrics font = view.isCulprit(step) ? FontMetrics.BOLD : FontMetrics.LABEL;
    double offset =
        (step.events().isEmpty() ? 22 : markRadius(step.events().get(0)))
            + 6
            + font.width(word) / 2;
    double side = at.x() <= (layout.width() + SpaceTimeLayout.GUTTER) / 2.0 ? -offset : offset;
    List<Point> places = List.of(at.plus(side, 0), at.plus(-side, 0), at.plus(-side, -16));
    canvas.forStep(
        step.number(),
        step.number(),
        "",
        () -> canvas.label(view.isCulprit(step) ? "blamed" : "tag", font, places, word));
  }

  private String expiryLabel(NarrativeStep step) {
    return view.holds.stream()
        .filter(span -> span.expiry().equals(Optional.of(step.position())))
        .findFirst()
        .orElseThrow()
        .expiryLabel();
  }

  private String word(int event) {
    String f = Objects.requireNonNullElse(history.f(event), "");
    boolean acquire = f.equalsIgnoreCase(Event.ACQUIRE);
    boolean release = f.equalsIgnoreCase(Event.RELEASE);
    return switch (history.type(event)) {
      case INVOKE -> acquire ? "asks" : release ? "releases" : FontMetrics.LABEL.fit(f, 70);
      case OK -> acquire ? "granted" : release ? "" : "ok";
      case FAIL -> "refused";
      case INFO -> "no answer";
      case CRASH -> "crashes";
      case RESTART -> "restarts";
      case LOCAL -> FontMetrics.LABEL.width(f) > 70 ? "" : Wording.name(f);
      case SEND, RECEIVE -> "";
    };
  }

  private void faultBands() {
    for (FaultSpan span : view.faults) {
      double top = layout.y(span) - 11;
      double bottom = Math.max(top + 22, layout.y(span.end()));

      for (int lane : view.lanes(span)) {
        double x = layout.x(lane);
        double half = layout.width(lane) / 2.0 - 6;
        String kind = FontMetrics.BOLD.fit(span.fault().kind(), layout.laneWidth - 16);
        canvas.forStep(
            0,
            0,
            span.clause(),
            () -> {
              canvas.shape(
                  Layer.BARS, LegendSymbol.FAULT, SvgPaths.box(x - half, top, x + half, bottom));
              canvas.label("warning", FontMetrics.BOLD, List.of(new Point(x, top + 11)), kind);
            });
      }
    }
    Witness.Overlap overlap = view.explanation.overlap;
    if (overlap != null) {
      shadeOverlap(overlap);
    }
  }

  private void shadeOverlap(Witness.Overlap overlap) {
    Point first = layout.at(overlap.first().grant());
    Point second = layout.at(overlap.second().grant());
    double top = Math.max(first.y(), second.y());
    double bottom =
        Math.min(
            layout.y(view.order.position(overlap.first().end())),
            layout.y(view.order.position(overlap.second().end())));
    if (top < bottom) {
      double left = Math.min(first.x(), second.x()) + 7;
      double right = Math.max(first.x(), second.x()) - 7;
      canvas.shape(Layer.BANDS, LegendSymbol.BOTH, SvgPaths.box(left, top, right, bottom));
      Point middle = new Point((left + right) / 2, (top + bottom) / 2);
      List<Point> places =
          List.of(middle, new Point(middle.x(), bottom - 12), new Point(middle.x(), top + 26));
      canvas.label(
          "blamed",
          FontMetrics.BOLD,
          places,
          right - left > 170 ? "both hold the lock" : "both hold");
    }
  }
}
