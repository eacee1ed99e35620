package dev.beforehand.reports;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Witness;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.Canvas.Layer;
import dev.beforehand.reports.Flight.Fate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/** The arrows of a space-time diagram: messages, the proof's edges, and who waits for whom. */
final class Arrows {
  private static final double[] LABEL_SHARES = {0.5, 0.35, 0.65, 0.25, 0.75, 0.15, 0.85};

  /** A label that is yet to find room along its arrow. Of those with one key, one is enough. */
  private record Caption(
      String key, String css, String text, Point from, Point to, int origin, int step) {}

  private final Scene scene;
  private final Grid grid;
  private final Canvas canvas;
  private final IntToDoubleFunction reach;
  private final List<Caption> captions = new ArrayList<>();
  private final Set<Integer> stubbed = new HashSet<>();

  /** {@code reach} says how far from an event's centre its arrows must stop. */
  Arrows(Scene scene, Grid grid, Canvas canvas, IntToDoubleFunction reach) {
    this.scene = scene;
    this.grid = grid;
    this.canvas = canvas;
    this.reach = reach;
  }

  void draw() {
    chainAlongLanes();
    for (Flight flight : scene.flights) {
      int from = scene.number(flight.send());
      int to = scene.number(flight.receipt());
      canvas.about(from, to == 0 ? from : to, "", () -> message(flight, from, to));
    }
    Proof.Missing missing = scene.proof.missing;
    if (missing != null) {
      List<Point> line = between(missing.from(), missing.to());
      canvas.arrow(Symbol.MISSING, line);
      captions.add(
          new Caption(
              "missing", "blamed", "missing", line.get(0), line.get(line.size() - 1), 0, 0));
    }
    for (int row = 0; row < scene.steps.size(); row++) {
      Step step = scene.steps.get(row);
      if (step.kind() == Step.Kind.WAIT) {
        Point at = new Point(grid.x(step.process()), grid.y(row));
        canvas.about(step.number(), step.number(), step.text(), () -> waiting(step, at));
      }
    }
  }

  private void chainAlongLanes() {
    List<Integer> shown = scene.proof.chain.stream().filter(scene.excerpt::shows).toList();
    for (int i = 1; i < shown.size(); i++) {
      Point from = grid.at(shown.get(i - 1));
      Point to = grid.at(shown.get(i));
      if (from.x() == to.x() && from.y() < to.y()) {
        canvas.shape(Layer.LINES, Symbol.CHAIN, Shapes.line(from, to));
      }
    }
  }

  private void message(Flight flight, int from, int to) {
    boolean cropped = flight.receipt() != History.NONE && (from == 0 || to == 0);
    // One stub stands for all the copies of a broadcast that lead out of the picture.
    if (cropped && from > 0 && !flight.fate().isFault() && !stubbed.add(flight.send())) {
      return;
    }
    List<Point> line =
        from > 0 && to > 0 ? between(flight.send(), flight.receipt()) : stub(flight, from > 0);
    Symbol symbol = Symbol.of(flight.fate());
    if (symbol == Symbol.MESSAGE) {
      symbol = cropped ? Symbol.CROPPED : scene.proof.runsAlong(flight) ? Symbol.CHAIN : symbol;
    }
    canvas.arrow(symbol, line);
    // A link has no message to name.
    if (scene.history.type(flight.send()) != EventType.SEND
        && scene.history.sendOf(flight.last()) != flight.send()) {
      return;
    }
    boolean faulty = flight.fate().isFault();
    String name = Type.LABEL.fit(Sentences.message(scene.history, flight.send()), 110);
    boolean crowded = scene.excerpt.lanes.size() > 3 && !faulty && symbol != Symbol.CHAIN;
    captions.add(
        new Caption(
            flight.send() + (crowded && from > 0 ? "" : " " + captions.size()),
            faulty ? "warning" : "",
            faulty ? name + ", " + symbol.caption : name,
            line.get(line.size() == 3 ? 1 : 0),
            line.get(1),
            from,
            to == 0 ? from : to));
  }

  private List<Point> between(int source, int target) {
    Point from = grid.at(source);
    Point to = grid.at(target);
    if (from.x() == to.x()) {
      Point bend = from.toward(to, 0.5).plus(44, 0);
      return List.of(edge(source, bend), bend, edge(target, bend));
    }
    return List.of(edge(source, to), edge(target, from));
  }

  /** Where a line toward the point leaves the event's mark. */
  private Point edge(int event, Point toward) {
    Point centre = grid.at(event);
    double radius = Math.min(reach.applyAsDouble(event), 14);
    double straight = reach.applyAsDouble(event) - radius;
    return centre
        .plus(Math.signum(toward.x() - centre.x()) * straight, 0)
        .advance(toward, radius + 1);
  }

  /** The part of a message that can be drawn when one of its ends is not there. */
  private List<Point> stub(Flight flight, boolean outgoing) {
    int event = outgoing ? flight.send() : flight.receipt();
    Point own = grid.at(event);
    String other = outgoing ? flight.target() : scene.history.processName(flight.send());
    boolean aimed =
        other != null && scene.excerpt.lanes.contains(other) && grid.x(other) != own.x();
    double inward = own.x() < grid.width() / 2.0 ? 1 : -1;
    double x = aimed ? grid.x(requireNonNull(other)) : own.x() + inward * grid.laneWidth;
    // It stops short of its receiver's lane, but nearer to that than to any other.
    int room = aimed ? grid.width(scene.excerpt.lanes.indexOf(other)) : grid.laneWidth;
    double shy = x - Math.signum(x - own.x()) * Math.min(44, room / 3.0);
    Point far;
    if (!outgoing) {
      far = own.plus(Math.signum(x - own.x()) * (reach.applyAsDouble(event) + 68), -22);
      return List.of(new Point(far.x(), Math.max(2, far.y())), edge(event, far));
    } else if (flight.fate() == Fate.OVERTAKEN && scene.excerpt.shows(flight.passedBy())) {
      // It is drawn to below the message that passed it, so that the two cross.
      far = new Point(x - Math.signum(x - own.x()) * 16, grid.at(flight.passedBy()).y() + 24);
    } else {
      far = new Point(aimed ? shy : own.toward(new Point(x, 0), 0.5).x(), own.y() + 22);
    }
    return List.of(edge(event, far), far);
  }

  private void waiting(Step step, Point at) {
    canvas.shape(Layer.NODES, Symbol.CULPRIT, Shapes.circle(at, 7));
    canvas.reserve(at, 18, 18);
    for (Witness.Wait wait : scene.proof.waits) {
      String other = wait.waitsFor();
      if (other != null
          && scene.excerpt.lanes.contains(other)
          && !other.equals(step.process())
          && scene.history.processName(wait.request()).equals(step.process())) {
        Point to = new Point(grid.x(other), at.y());
        canvas.arrow(Symbol.WAITS_FOR, List.of(at.advance(to, 8), to.advance(at, 4)));
        captions.add(
            new Caption(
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
    captions.sort(Comparator.comparing(caption -> caption.css.isEmpty()));
    for (Caption caption : captions) {
      Type type = caption.css.isEmpty() ? Type.LABEL : Type.BOLD;
      canvas.about(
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
                  && canvas.label(caption.css, type, places, caption.text)) {
                done.add(caption.key);
              }
            }
          });
    }
  }
}
