package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.story.HoldSpan;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.NarrativeStep.Topic;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import dev.beforehand.reports.text.Wording;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Draws Lamport's space-time diagram, for histories with messages. Time runs down, each process has
 * a vertical lane, and each step of the narrative has a row.
 */
final class SpaceTimeDiagram {
  static final int HEADER = 32;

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
  static Drawing header(ViolationView view, SpaceTimeLayout layout) {
    Canvas canvas = new Canvas(layout.width(), HEADER);
    for (String name : view.excerpt.lanes) {
      String fitted = TextStyle.NAME.fit(name, layout.laneWidth - 10);
      Point centre = new Point(layout.x(name), HEADER / 2.0);
      canvas.forStep(0, Wording.clause(name)).text(TextStyle.NAME, fitted, centre);
    }
    return canvas.finish("The processes");
  }

  /** The diagram. Only one that is {@code live}, on a page, has what shows on request. */
  static Drawing draw(ViolationView view, SpaceTimeLayout layout, boolean live) {
    SpaceTimeDiagram diagram = new SpaceTimeDiagram(view, layout);
    diagram.lanes();
    diagram.waits();
    diagram.holds();
    for (int row = 0; row < view.steps.size(); row++) {
      diagram.row(row, live);
    }
    SpaceTimeArrows arrows = new SpaceTimeArrows(view, layout);
    arrows.draw(diagram.canvas);
    diagram.faultBands();
    view.steps.forEach(diagram::tag);
    arrows.label();
    if (live && LamportTickLines.applyTo(view.history)) {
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
          double y = layout.yOf(event);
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
      double top = layout.yOf(call.invoke());
      double bottom = layout.yOf(call.end());
      if (!call.f().equals(Event.RELEASE)
          && view.excerpt.hasLane(call.invoke())
          && view.excerpt.meets(view.order.position(call.invoke()), view.order.position(call.end()))
          && top < bottom) {
        Point start = layout.at(call.invoke());
        Point end = new Point(start.x(), bottom);
        canvas.shape(Layer.BARS, LegendSymbol.PENDING, SvgPaths.line(start, end));
      }
    }
  }

  private void lane(double x, double from, double to, boolean down) {
    String path = SvgPaths.line(new Point(x, from), new Point(x, to));
    if (from < to && down) {
      canvas.shape(Layer.BARS, LegendSymbol.DOWN, path);
    } else if (from < to) {
      canvas.shape(Layer.BARS, "lane", path);
    }
  }

  private void holds() {
    for (HoldSpan span : view.holds) {
      double x = layout.at(span.hold().grant()).x();
      double top = layout.y(span.from());
      double bottom = layout.y(span.until());
      canvas.shape(Layer.BARS, LegendSymbol.HOLD, SvgPaths.box(x - 7, top, x + 7, bottom));
      AxisPosition leaseEnd = span.leaseEnd();
      if (leaseEnd != null) {
        double end = Math.max(top, Math.min(layout.y(leaseEnd), bottom));
        canvas.shape(Layer.BARS, LegendSymbol.LEASE, SvgPaths.box(x + 10, top, x + 14, end));
      }
    }
  }

  private void row(int row, boolean live) {
    NarrativeStep step = view.steps.get(row);
    double y = layout.y(row);
    if (step.topic() == Topic.GAP) {
      canvas
          .forStep(0, step.text())
          .shape(Layer.BANDS, LegendSymbol.GAP, SvgPaths.box(0, y - 4, layout.width(), y + 4));
      return;
    }
    Canvas own = canvas.forStep(step.number(), step.text());
    own.stripe(row, layout.top(row), layout.top(row + 1));
    Point margin = new Point(SpaceTimeLayout.GUTTER / 2.0, y);
    own.text(TextStyle.NUMBER, Integer.toString(step.number()), margin);
    if (step.topic() == Topic.EVENTS) {
      node(own, step);
      if (live) {
        cones(own, row);
      }
    } else if (step.topic() == Topic.LAPSE) {
      Point at = layout.at(step);
      own.shape(Layer.NODES, "lapse", SvgPaths.line(at.plus(8, 0), at.plus(20, 0)));
      own.reserve(at.plus(4, 0), 34, 12);
    }
  }

  private void node(Canvas own, NarrativeStep step) {
    Point at = layout.at(step.firstEvent());
    String stamp = layout.stamp(step);
    double width = 2 * layout.markRadius(step.firstEvent());
    int radius = SpaceTimeLayout.RADIUS;
    if (view.isCulprit(step)) {
      int ring = stamp.isEmpty() ? 12 : radius + 4;
      own.shape(Layer.NODES, LegendSymbol.CULPRIT, SvgPaths.pill(at, width, ring));
    }
    if (stamp.isEmpty()) {
      drawUnstampedEvent(own, view, markedEvent(view, step), at);
    } else {
      String pill = SvgPaths.pill(at, TextStyle.PLAIN.width(stamp) + 10, radius);
      own.shape(Layer.NODES, LegendSymbol.STAMP, pill);
      own.text(TextStyle.PLAIN, stamp, at);
    }
    own.reserve(at, width, 2 * radius + 6);
  }

  /** The event whose mark stands for the step. */
  static int markedEvent(ViolationView view, NarrativeStep step) {
    return view.history.type(step.lastEvent()) == EventType.SEND
        ? step.firstEvent()
        : step.lastEvent();
  }

  /** Draws an event that has no stamp. */
  static void drawUnstampedEvent(Canvas canvas, ViolationView view, int event, Point at) {
    EventType type = view.history.type(event);
    boolean grant = view.sentences.is(event, EventType.OK, Event.ACQUIRE);
    String path =
        switch (type) {
          case CRASH -> SvgPaths.cross(at, 6);
          case RESTART -> SvgPaths.triangle(at, 6);
          default -> grant ? SvgPaths.diamond(at, 8) : SvgPaths.circle(at, 4);
        };
    canvas.shape(Layer.NODES, type == EventType.CRASH ? "crash" : "dot", path);
  }

  /** The stretches of lane that are shaded when this step is in the past or future of another. */
  private void cones(Canvas own, int row) {
    String process = view.steps.get(row).process();
    double above = 0;
    double below = layout.bottom();
    for (int other = 0; other < view.steps.size(); other++) {
      NarrativeStep step = view.steps.get(other);
      if (step.topic() == Topic.EVENTS && step.process().equals(process)) {
        above = other < row ? layout.y(other) : above;
        below = other > row ? Math.min(below, layout.y(other)) : below;
      }
    }
    double x = layout.x(process);
    own.shape(Layer.BARS, "cone-past", SvgPaths.box(x - 24, above, x + 24, layout.y(row)));
    own.shape(Layer.BARS, "cone-future", SvgPaths.box(x - 24, layout.y(row), x + 24, below));
  }

  /** Writes a word beside the step, on the side where fewer arrows are. */
  private void tag(NarrativeStep step) {
    String word = step.topic() == Topic.LAPSE ? expiryLabel(step) : "";
    for (int event : step.events()) {
      word = word(event).isEmpty() ? word : word(event);
    }
    if (word.isEmpty()) {
      return;
    }
    Point at = layout.at(step);
    TextStyle style = view.isCulprit(step) ? TextStyle.BLAMED : TextStyle.TAG;
    double radius = step.events().isEmpty() ? 22 : layout.markRadius(step.firstEvent());
    double offset = radius + 6 + style.width(word) / 2;
    double side = at.x() <= (layout.width() + SpaceTimeLayout.GUTTER) / 2.0 ? -offset : offset;
    Point[] places = {at.plus(side, 0), at.plus(-side, 0), at.plus(-side, -16)};
    canvas.forStep(step.number(), "").label(style, word, places);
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
      case INVOKE -> acquire ? "asks" : release ? "releases" : TextStyle.TAG.fit(f, 70);
      case OK -> acquire ? grantWord(event) : release ? "" : result(history.value(event));
      case FAIL -> "refused";
      case INFO -> "no answer";
      case CRASH -> "crashes";
      case RESTART -> "restarts";
      case LOCAL -> TextStyle.TAG.width(f) > 70 ? "" : Wording.name(f);
      case SEND, RECEIVE -> "";
    };
  }

  private static String result(@Nullable Object value) {
    return value == null ? "returns" : TextStyle.TAG.fit("→ " + Wording.data(value), 70);
  }

  private String grantWord(int grant) {
    return view.sentences.isShared(grant) ? "shares" : "granted";
  }

  private void faultBands() {
    for (FaultSpan span : view.faults) {
      double top = layout.y(span) - 11;
      boolean goesOn = view.outlastsHistory(span);
      double bottom = goesOn ? layout.bottom() - 1 : Math.max(top + 22, layout.y(span.end()));

      String kind = TextStyle.WARNING.fit(span.fault().kind(), layout.laneWidth - 16);
      Canvas own = canvas.forStep(0, span.clause());
      for (int lane : view.lanes(span)) {
        double x = layout.x(lane);
        double half = layout.width(lane) / 2.0 - 6;
        own.shape(
            Layer.BARS,
            LegendSymbol.FAULT,
            goesOn
                ? SvgPaths.pointingDown(x - half, top, x + half, bottom)
                : SvgPaths.box(x - half, top, x + half, bottom));
        if (goesOn) {
          own.label(TextStyle.WARNING, "goes on", new Point(x, bottom - 26));
        }
        own.label(TextStyle.WARNING, kind, new Point(x, top + 11));
      }
    }
    Witness.Overlap overlap = view.explanation.overlap;
    if (overlap != null) {
      shadeOverlap(overlap);
    }
  }

  private void shadeOverlap(Witness.Overlap overlap) {
    List<Hold> holds = overlap.holds();
    List<Point> grants = holds.stream().map(hold -> layout.at(hold.grant())).toList();
    double top = grants.stream().mapToDouble(Point::y).max().orElseThrow();
    double bottom = holds.stream().mapToDouble(hold -> layout.yOf(hold.end())).min().orElseThrow();
    double left = grants.stream().mapToDouble(Point::x).min().orElseThrow() + 7;
    double right = grants.stream().mapToDouble(Point::x).max().orElseThrow() - 7;
    if (top < bottom && left < right) {
      canvas.shape(Layer.BANDS, LegendSymbol.BOTH, SvgPaths.box(left, top, right, bottom));
      Point middle = new Point((left + right) / 2, (top + bottom) / 2);
      Point[] places = {
        middle, new Point(middle.x(), bottom - 12), new Point(middle.x(), top + 26)
      };
      String text =
          (holds.size() == 2 ? "both" : "all " + holds.size())
              + (right - left > 170 ? " hold the lock" : " hold");
      canvas.label(TextStyle.BLAMED, text, places);
    }
  }
}
