package dev.beforehand.reports.diagram;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.TextStyle;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The horizontal axis of a timeline, which turns a position in the history into an x coordinate: by
 * real time, or by the order of events alone.
 */
sealed interface TimeAxis {
  double x(AxisPosition position);

  double right();

  /** Draws the scale under the lanes, which end at {@code bottom}. */
  void draw(Canvas canvas, double bottom);

  /** Something that lasts, and the least width that it needs. */
  record LabelledSpan(AxisPosition from, AxisPosition until, double minWidth) {}

  /** By order alone, with room for every label. */
  record ByOrder(NavigableMap<AxisPosition, Double> columns, double left) implements TimeAxis {
    private static final int PITCH = 10;

    static ByOrder of(List<LabelledSpan> spans, double left) {
      NavigableMap<AxisPosition, Double> columns = new TreeMap<>();
      for (LabelledSpan span : spans) {
        columns.put(span.from, left);
        columns.put(span.until, left);
      }
      double x = left - PITCH;
      for (Map.Entry<AxisPosition, Double> column : columns.entrySet()) {
        x += PITCH;
        for (LabelledSpan span : spans) {
          if (span.until.equals(column.getKey()) && span.from.compareTo(span.until) < 0) {
            x = Math.max(x, requireNonNull(columns.get(span.from)) + span.minWidth);
          }
        }
        column.setValue(x);
      }
      return new ByOrder(columns, left);
    }

    @Override
    public double x(AxisPosition position) {
      Map.Entry<AxisPosition, Double> column = columns.floorEntry(position);
      return column == null ? left : column.getValue();
    }

    @Override
    public double right() {
      return columns.isEmpty() ? left : columns.lastEntry().getValue();
    }

    @Override
    public void draw(Canvas canvas, double bottom) {
      canvas.textFrom(
          TextStyle.TAG, "order of events, not to scale →", new Point(left, bottom + 14));
    }
  }

  /** In proportion to time, which is counted from {@code origin}. */
  record ByTime(long origin, long from, long until, double left, double right) implements TimeAxis {
    @Override
    public double x(AxisPosition position) {
      return x(position.time());
    }

    private double x(long time) {
      double share = (double) (time - from) / Math.max(1, until - from);
      return left + (right - left) * Math.max(0, Math.min(1, share));
    }

    @Override
    public void draw(Canvas canvas, double bottom) {
      double rough = Math.max(1, (until - from) / 8.0);
      double power = Math.pow(10, Math.floor(Math.log10(rough)));
      long step = (long) (power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2));
      // Far into a long run, ticks this close would all read the same.
      boolean relative = from - origin > 50 * step;
      long zero = relative ? from : origin;
      long first = -Math.floorDiv(zero - from, step) * step;
      for (long tick = first; tick <= until - zero; tick += step) {
        double x = x(zero + tick);
        boolean offset = relative && tick > 0;
        String text =
            offset ? "+" + Durations.format(tick) : Durations.format(zero + tick - origin);
        canvas.gridLine(new Point(x, 0), new Point(x, bottom + 4), text, new Point(x, bottom + 14));
      }
    }
  }
}
