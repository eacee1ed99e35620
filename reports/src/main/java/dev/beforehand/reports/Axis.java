package dev.beforehand.reports;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Durations;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Lays moments out from left to right. */
sealed interface Axis {
  double x(Moment moment);

  double right();

  /** Draws the scale under the lanes, which end at {@code bottom}. */
  void draw(Canvas canvas, double bottom);

  /** Something that lasts, and the least width that it needs. */
  record Stretch(Moment from, Moment until, double room) {}

  /** By order alone, with room for every label. */
  record Ordered(NavigableMap<Moment, Double> columns, double left) implements Axis {
    private static final int PITCH = 10;

    static Ordered of(List<Stretch> stretches, double left) {
      NavigableMap<Moment, Double> columns = new TreeMap<>();
      for (Stretch stretch : stretches) {
        columns.put(stretch.from, left);
        columns.put(stretch.until, left);
      }
      double x = left - PITCH;
      for (Map.Entry<Moment, Double> column : columns.entrySet()) {
        x += PITCH;
        for (Stretch stretch : stretches) {
          if (stretch.until.equals(column.getKey()) && stretch.from.compareTo(stretch.until) < 0) {
            x = Math.max(x, requireNonNull(columns.get(stretch.from)) + stretch.room);
          }
        }
        column.setValue(x);
      }
      return new Ordered(columns, left);
    }

    @Override
    public double x(Moment moment) {
      Map.Entry<Moment, Double> column = columns.floorEntry(moment);
      return column == null ? left : column.getValue();
    }

    @Override
    public double right() {
      return columns.isEmpty() ? left : columns.lastEntry().getValue();
    }

    @Override
    public void draw(Canvas canvas, double bottom) {
      canvas.textFrom(
          "tag", Type.LABEL, new Point(left, bottom + 14), "order of events, not to scale →");
    }
  }

  /** In proportion to time, which is counted from {@code origin}. */
  record Timed(long origin, long from, long until, double left, double right) implements Axis {
    @Override
    public double x(Moment moment) {
      return x(moment.time());
    }

    double x(long time) {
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
      for (long tick = -Math.floorDiv(zero - from, step) * step;
          tick <= until - zero;
          tick += step) {
        double x = x(zero + tick);
        canvas.shape(
            Canvas.Layer.BANDS, "rule", Shapes.line(new Point(x, 0), new Point(x, bottom + 4)));
        String text =
            relative && tick > 0
                ? "+" + Durations.format(tick)
                : Durations.format(zero + tick - origin);
        canvas.label("tag", Type.LABEL, List.of(new Point(x, bottom + 14)), text);
      }
    }
  }
}
