package dev.beforehand.reports.svg;

import dev.beforehand.reports.svg.Canvas.Layer;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The kinds of mark that a diagram's legend explains. Each differs from the others in shape, and
 * not only in colour.
 */
public enum LegendSymbol {
  STAMP("event, with its stamp"),
  CULPRIT("part of the violation"),
  STUCK("fits in no order"),
  OPERATION("operation, call to return"),
  SPAN("span, by its service's clock"),
  FAILED("failed"),
  REFUSED("refused by the guarded resource"),
  UNSURE("outcome unknown"),
  HOLD("holds the lock"),
  TERM("is the leader"),
  OTHER_HOLDS("holds left out"),
  LEASE("lease, from its call"),
  PENDING("waits"),
  DOWN("is down"),
  /** Where two holds overlap. */
  BOTH("too many holders"),
  FAULT("fault"),
  MESSAGE("message"),
  CHAIN("happened before"),
  OVERTAKEN("overtaken"),
  DUPLICATE("duplicate"),
  LOST("lost"),
  /** A message whose receiver crashed. */
  UNHEARD("receiver crashed"),
  IN_FLIGHT("still on its way"),
  CROPPED("other end left out"),
  GAP("events left out"),
  MISSING("missing edge"),
  WAITS_FOR("waits for"),
  GRANTED("granted"),
  GIVEN("stamp or id"),
  PHYSICAL("physical clock"),
  NOT_GRANTED("refused or unanswered");

  public final String caption;

  LegendSymbol(String caption) {
    this.caption = caption;
  }

  public String css() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Drawing sample() {
    Canvas canvas = new Canvas(40, 22);
    draw(canvas, new Point(20, 11));
    return canvas.finish("");
  }

  /** Draws a sample, 40 wide, around the centre. */
  public void draw(Canvas canvas, Point centre) {
    Point left = centre.plus(-18, 0);
    Point right = centre.plus(this == LOST ? 12 : 18, 0);
    int half = this == LEASE ? 2 : this == GAP ? 4 : 6;
    switch (this) {
      case STAMP -> {
        canvas.shape(Layer.NODES, this, SvgPaths.circle(centre, 10));
        canvas.text(TextStyle.PLAIN, "1", centre);
      }
      case CULPRIT -> canvas.shape(Layer.NODES, this, SvgPaths.pill(centre, 30, 9));
      case OTHER_HOLDS -> {
        IntStream xs = IntStream.of(-14, -9, -6, 2, 5, 13).map(dx -> dx + (int) centre.x());
        canvas.shape(Layer.BARS, this, SvgPaths.ticks(xs, centre.y()));
      }
      case GRANTED, GIVEN -> canvas.shape(Layer.NODES, this, SvgPaths.circle(centre, 2));
      case NOT_GRANTED -> canvas.shape(Layer.NODES, this, SvgPaths.cross(centre, 3));
      case PHYSICAL, PENDING, DOWN -> canvas.shape(Layer.BARS, this, SvgPaths.line(left, right));
      case STUCK, OPERATION, SPAN, FAILED, REFUSED, UNSURE, HOLD, TERM, LEASE, BOTH, FAULT, GAP ->
          canvas.shape(
              Layer.BARS,
              this,
              SvgPaths.box(left.x(), left.y() - half, right.x(), left.y() + half));
      default -> canvas.arrow(this, left, right);
    }
  }
}
