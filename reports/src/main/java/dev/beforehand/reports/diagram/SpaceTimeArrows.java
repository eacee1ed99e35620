package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Witness;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.MessageTrace;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Draws the arrows of a space-time diagram: messages, the edges that a witness rests on or lacks,
 * and who waits for whom.
 */
final class SpaceTimeArrows {
  private static final double[] LABEL_SHARES = {0.5, 0.35, 0.65, 0.25, 0.75, 0.15, 0.85};

  /** A label that is yet to find room along its arrow. Of those with one key, one is enough. */
  private record ArrowLabel(
      Canvas canvas, String key, TextStyle style, String text, Point from, Point to) {}

  private final ViolationView view;
  private final SpaceTimeLayout layout;
  private final List<ArrowLabel> labels = new ArrayList<>();
  private final Set<Integer> sendsWithStub = new HashSet<>();

  SpaceTimeArrows(ViolationView view, SpaceTimeLayout layout) {
    this.view = view;
    this.layout = layout;
  }

  /** The symbol for a message whose two ends are both shown. */
  static LegendSymbol symbol(MessageTrace trace) {
    return switch (trace.fate()) {
      case DELIVERED -> LegendSymbol.MESSAGE;
      case OVERTAKEN -> LegendSymbol.OVERTAKEN;
      case DUPLICATE -> LegendSymbol.DUPLICATE;
      case LOST -> LegendSymbol.LOST;
      case RECEIVER_DOWN -> LegendSymbol.UNHEARD;
      case IN_FLIGHT -> LegendSymbol.IN_FLIGHT;
    };
  }

  void draw(Canvas canvas) {
    chainAlongLanes(canvas);
    for (MessageTrace trace : view.messages) {
      int from = view.number(trace.send());
      int to = view.number(trace.receipt());
      message(canvas.forMessage(from, to, ""), trace, from > 0, to > 0);
    }
    var missing = view.explanation.missing;
    if (missing != null) {
      Point[] line = between(missing.from(), missing.to());
      canvas.arrow(LegendSymbol.MISSING, line);
      Point end = line[line.length - 1];
      labels.add(new ArrowLabel(canvas, "missing", TextStyle.BLAMED, "missing", line[0], end));
    }
    for (NarrativeStep step : view.steps) {
      if (step.topic() == NarrativeStep.Topic.WAIT) {
        waiting(canvas.forStep(step.number(), step.text()), step);
      }
    }
  }

  private void chainAlongLanes(Canvas canvas) {
    List<Integer> shown = view.explanation.chain.stream().filter(view.excerpt::shows).toList();
    for (int i = 1; i < shown.size(); i++) {
      Point from = layout.at(shown.get(i - 1));
      Point to = layout.at(shown.get(i));
      if (from.x() == to.x() && from.y() < to.y()) {
        canvas.shape(Layer.LINES, LegendSymbol.CHAIN, SvgPaths.line(from, to));
      }
    }
  }

  private void message(Canvas canvas, MessageTrace trace, boolean sendShown, boolean receiptShown) {
    boolean whole = sendShown && receiptShown;
    boolean cropped = trace.receipt() != History.NONE && !whole;
    boolean faulty = trace.fate().isFault();
    // One stub stands for all the copies of a broadcast that lead out of the picture.
    if (cropped && sendShown && !faulty && !sendsWithStub.add(trace.send())) {
      return;
    }
    Point[] line = whole ? between(trace.send(), trace.receipt()) : stub(trace, sendShown);
    LegendSymbol symbol = symbol(trace);
    if (symbol == LegendSymbol.MESSAGE && (cropped || view.explanation.isOnChain(trace))) {
      symbol = cropped ? LegendSymbol.CROPPED : LegendSymbol.CHAIN;
    }
    canvas.arrow(symbol, line);
    // A link has no message to name.
    if (view.history.type(trace.send()) != EventType.SEND
        && view.history.sendOf(trace.last()) != trace.send()) {
      return;
    }
    String name = TextStyle.PLAIN.fit(view.sentences.message(trace.send()), 110);
    String text = faulty ? name + ", " + symbol.caption : name;
    boolean crowded = view.excerpt.lanes.size() > 3 && !faulty && symbol != LegendSymbol.CHAIN;
    String key = trace.send() + (crowded && sendShown ? "" : " " + labels.size());
    TextStyle style = faulty ? TextStyle.WARNING : TextStyle.PLAIN;
    labels.add(new ArrowLabel(canvas, key, style, text, line[line.length - 2], line[1]));
  }

  /** The line from one event to another. Within one lane it bends, so as not to hide the lane. */
  private Point[] between(int source, int target) {
    Point from = layout.at(source);
    Point to = layout.at(target);
    if (from.x() == to.x()) {
      Point bend = from.toward(to, 0.5).plus(44, 0);
      return new Point[] {edge(source, bend), bend, edge(target, bend)};
    }
    return new Point[] {edge(source, to), edge(target, from)};
  }

  /** Where a line toward the point leaves the event's mark. */
  private Point edge(int event, Point toward) {
    Point centre = layout.at(event);
    double radius = Math.min(layout.markRadius(event), 14);
    double straight = layout.markRadius(event) - radius;
    double dx = Math.signum(toward.x() - centre.x()) * straight;
    return centre.plus(dx, 0).advance(toward, radius + 1);
  }

  /** The part of a message that can be drawn when one of its ends is not there. */
  private Point[] stub(MessageTrace trace, boolean outgoing) {
    int event = outgoing ? trace.send() : trace.receipt();
    Point own = layout.at(event);
    String other = outgoing ? trace.target() : view.history.processName(trace.send());
    int lane = other == null ? -1 : view.excerpt.lanes.indexOf(other);
    boolean aimed = lane >= 0 && layout.x(lane) != own.x();
    boolean rightward = own.x() < (aimed ? layout.x(lane) : layout.width() / 2.0);
    int direction = rightward ? 1 : -1;
    if (!outgoing) {
      Point far = own.plus(direction * (layout.markRadius(event) + 68), -22);
      return new Point[] {new Point(far.x(), Math.max(2, far.y())), edge(event, far)};
    }
    double x = aimed ? layout.x(lane) : own.x() + direction * layout.laneWidth;
    // It stops short of its receiver's lane, but nearer to that than to any other.
    double gap = aimed ? Math.min(44, layout.width(lane) / 3.0) : layout.laneWidth / 2.0;
    Point far = new Point(x - direction * gap, own.y() + 22);
    if (view.excerpt.shows(trace.overtakenBy())) {
      // It is drawn to below the message that overtook it, so that the two cross.
      far = new Point(x - direction * 16, layout.yOf(trace.overtakenBy()) + 24);
    }
    return new Point[] {edge(event, far), far};
  }

  private void waiting(Canvas canvas, NarrativeStep step) {
    Point at = layout.at(step);
    canvas.shape(Layer.NODES, LegendSymbol.CULPRIT, SvgPaths.circle(at, 7));
    canvas.reserve(at, 18, 18);
    for (Witness.Wait wait : view.explanation.waits) {
      String other = wait.waitsFor();
      if (other != null
          && view.excerpt.lanes.contains(other)
          && !other.equals(step.process())
          && view.history.processName(wait.request()).equals(step.process())) {
        Point to = new Point(layout.x(other), at.y());
        canvas.arrow(LegendSymbol.WAITS_FOR, at.advance(to, 8), to.advance(at, 4));
        String key = "wait " + step.number();
        labels.add(new ArrowLabel(canvas, key, TextStyle.BLAMED, "waits for", at, to));
      }
    }
  }

  /** Labels the arrows as far as there is room, those of faults and of the witness first. */
  void label() {
    Set<String> done = new HashSet<>();
    labels.sort(Comparator.comparing(label -> label.style == TextStyle.PLAIN));
    for (ArrowLabel label : labels) {
      for (int lift : new int[] {0, -11, 11, -20, 20}) {
        Point[] places = label.from.plus(0, lift).along(label.to.plus(0, lift), LABEL_SHARES);
        if (!done.contains(label.key) && label.canvas.label(label.style, label.text, places)) {
          done.add(label.key);
        }
      }
    }
  }
}
