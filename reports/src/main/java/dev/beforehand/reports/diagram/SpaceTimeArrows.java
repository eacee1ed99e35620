package dev.beforehand.reports.diagram;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Witness;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.EventSentences;
import dev.beforehand.reports.story.MessageTrace;
import dev.beforehand.reports.story.MessageTrace.Fate;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.story.WitnessExplanation;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.FontMetrics;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/** The arrows of a space-time diagram: messages, the proof's edges, and who waits for whom. */
final class SpaceTimeArrows {
  private static final double[] LABEL_SHARES = {0.5, 0.35, 0.65, 0.25, 0.75, 0.15, 0.85};

  /** A label that is yet to find room along its arrow. Of those with one key, one is enough. */
  private record ArrowLabel(
      String key, String css, String text, Point from, Point to, int origin, int step) {}

  private final ViolationView view;
  private final SpaceTimeLayout layout;
  private final Canvas canvas;
  private final IntToDoubleFunction markRadius;
  private final List<ArrowLabel> labels = new ArrayList<>();
  private final Set<Integer> sendsWithStub = new HashSet<>();

  /** {@code reach} says how far from an event's centre its arrows must stop. */
  SpaceTimeArrows(
      ViolationView view, SpaceTimeLayout layout, Canvas canvas, IntToDoubleFunction markRadius) {
    this.view = view;
    this.layout = layout;
    this.canvas = canvas;
    this.markRadius = markRadius;
  }

  void draw() {
    chainAlongLanes();
    for (MessageTrace trace : view.messages) {
      int from = view.number(trace.send());
      int to = view.number(trace.receipt());
      canvas.forStep(from, to == 0 ? from : to, "", () -> message(trace, from, to));
    }
    WitnessExplanation.MissingEdge missing = view.explanation.missing;
    if (missing != null) {
      List<Point> line = between(missing.from(), missing.to());
      canvas.arrow(LegendSymbol.MISSING, line);
      labels.add(
          new ArrowLabel(
              "missing", "blamed", "missing", line.get(0), line.get(line.size() - 1), 0, 0));
    }
    for (int row = 0; row < view.steps.size(); row++) {
      NarrativeStep step = view.steps.get(row);
      if (step.topic() == NarrativeStep.Topic.WAIT) {
        Point at = new Point(layout.x(step.process()), layout.y(row));
        canvas.forStep(step.number(), step.number(), step.text(), () -> waiting(step, at));
      }
    }
  }

  private void chainAlongLanes() {
    List<Integer> shown = view.explanation.chain.stream().filter(view.excerpt::shows).toList();
    for (int i = 1; i < shown.size(); i++) {
      Point from = layout.at(shown.get(i - 1));
      Point to = layout.at(shown.get(i));
      if (from.x() == to.x() && from.y() < to.y()) {
        canvas.shape(Layer.LINES, LegendSymbol.CHAIN, SvgPaths.line(from, to));
      }
    }
  }

  private void message(MessageTrace trace, int from, int to) {
    boolean cropped = trace.receipt() != History.NONE && (from == 0 || to == 0);
    // One stub stands for all the copies of a broadcast that lead out of the picture.
    if (cropped && from > 0 && !trace.fate().isFault() && !sendsWithStub.add(trace.send())) {
      return;
    }
    List<Point> line =
        from > 0 && to > 0 ? between(trace.send(), trace.receipt()) : stub(trace, from > 0);
    LegendSymbol symbol = LegendSymbol.of(trace.fate());
    if (symbol == LegendSymbol.MESSAGE) {
      symbol =
          cropped
              ? LegendSymbol.CROPPED
              : view.explanation.isOnChain(trace) ? LegendSymbol.CHAIN : symbol;
    }
    canvas.arrow(symbol, line);
    // A link has no message to name.
    if (view.history.type(trace.send()) != EventType.SEND
        && view.history.sendOf(trace.last()) != trace.send()) {
      return;
    }
    boolean faulty = trace.fate().isFault();
    String name = FontMetrics.LABEL.fit(EventSentences.message(view.history, trace.send()), 110);
    boolean crowded = view.excerpt.lanes.size() > 3 && !faulty && symbol != LegendSymbol.CHAIN;
    labels.add(
        new ArrowLabel(
            trace.send() + (crowded && from > 0 ? "" : " " + labels.size()),
            faulty ? "warning" : "",
            faulty ? name + ", " + symbol.caption : name,
            line.get(line.size() == 3 ? 1 : 0),
            line.get(1),
            from,
            to == 0 ? from : to));
  }

  private List<Point> between(int source, int target) {
    Point from = layout.at(source);
    Point to = layout.at(target);
    if (from.x() == to.x()) {
      Point bend = from.toward(to, 0.5).plus(44, 0);
      return List.of(edge(source, bend), bend, edge(target, bend));
    }
    return List.of(edge(source, to), edge(target, from));
  }

  /** Where a line toward the point leaves the event's mark. */
  private Point edge(int event, Point toward) {
    Point centre = layout.at(event);
    double radius = Math.min(markRadius.applyAsDouble(event), 14);
    double straight = markRadius.applyAsDouble(event) - radius;
    return centre
        .plus(Math.signum(toward.x() - centre.x()) * straight, 0)
        .advance(toward, radius + 1);
  }

  /** The part of a message that can be drawn when one of its ends is not there. */
  private List<Point> stub(MessageTrace trace, boolean outgoing) {
    int event = outgoing ? trace.send() : trace.receipt();
    Point own = layout.at(event);
    String other = outgoing ? trace.target() : view.history.processName(trace.send());
    boolean aimed =
        other != null && view.excerpt.lanes.contains(other) && layout.x(other) != own.x();
    double inward = own.x() < layout.width() / 2.0 ? 1 : -1;
    double x = aimed ? layout.x(requireNonNull(other)) : own.x() + inward * layout.laneWidth;
    // It stops short of its receiver's lane, but nearer to that than to any other.
    int room = aimed ? layout.width(view.excerpt.lanes.indexOf(other)) : layout.laneWidth;
    double shy = x - Math.signum(x - own.x()) * Math.min(44, room / 3.0);
    Point far;
    if (!outgoing) {
      far = own.plus(Math.signum(x - own.x()) * (markRadius.applyAsDouble(event) + 68), -22);
      return List.of(new Point(far.x(), Math.max(2, far.y())), edge(event, far));
    } else if (trace.fate() == Fate.OVERTAKEN && view.excerpt.shows(trace.overtakenBy())) {
      // It is drawn to below the message that passed it, so that the two cross.
      far = new Point(x - Math.signum(x - own.x()) * 16, layout.at(trace.overtakenBy()).y() + 24);
    } else {
      far = new Point(aimed ? shy : own.toward(new Point(x, 0), 0.5).x(), own.y() + 22);
    }
    return List.of(edge(event, far), far);
  }

  private void waiting(NarrativeStep step, Point at) {
    canvas.shape(Layer.NODES, LegendSymbol.CULPRIT, SvgPaths.circle(at, 7));
    canvas.reserve(at, 18, 18);
    for (Witness.Wait wait : view.explanation.waits) {
      String other = wait.waitsFor();
      if (other != null
          && view.excerpt.lanes.contains(other)
          && !other.equals(step.process())
          && view.history.processName(wait.request()).equals(step.process())) {
        Point to = new Point(layout.x(other), at.y());
        canvas.arrow(LegendSymbol.WAITS_FOR, List.of(at.advance(to, 8), to.advance(at, 4)));
        labels.add(
            new ArrowLabel(
                "wait " + step.number(),
                "blamed",
                "waits for",
                at,
                to,
                step.number(),
                step.number()));
      }
    }
  }

  /** Labels the arrows as far as there is room, those of faults and of the proof first. */
  void label() {
    Set<String> done = new HashSet<>();
    labels.sort(Comparator.comparing(caption -> caption.css.isEmpty()));
    for (ArrowLabel caption : labels) {
      FontMetrics font = caption.css.isEmpty() ? FontMetrics.LABEL : FontMetrics.BOLD;
      canvas.forStep(
          caption.origin,
          caption.step,
          "",
          () -> {
            for (int lift : new int[] {0, -11, 11, -20, 20}) {
              List<Point> places =
                  Arrays.stream(LABEL_SHARES)
                      .mapToObj(share -> caption.from.toward(caption.to, share).plus(0, lift))
                      .toList();
              if (!done.contains(caption.key)
                  && canvas.label(caption.css, font, places, caption.text)) {
                done.add(caption.key);
              }
            }
          });
    }
  }
}
