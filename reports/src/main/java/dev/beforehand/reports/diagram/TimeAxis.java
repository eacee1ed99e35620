package dev.beforehand.reports.diagram;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.story.AxisPosition;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.FontMetrics;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Lays moments out from left to right. */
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

    static ByOrder of(List<LabelledSpan> stretches, double left) {
      NavigableMap<AxisPosition, Double> columns = new TreeMap<>();
      for (LabelledSpan stretch : stretches) {
        columns.put(stretch.from, left);
        columns.put(stretch.until, left);
      }
      double x = left - PITCH;
      for (Map.Entry<AxisPosition, Double> column : columns.entrySet()) {
        x += PITCH;
        for (LabelledSpan stretch : stretches) {
          if (stretch.until.equals(column.getKey()) && stretch.from.compareTo(stretch.until) < 0) {
            x = Math.max(x, requireNonNull(columns.get(stretch.from)) + stretch.minWidth);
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
          "tag",
          FontMetrics.LABEL,
          new Point(left, bottom + 14),
          "order of events, not to scale →");
    }
  }

  /** In proportion to time, which is counted from {@code origin}. */
  record ByTime(long origin, long from, long until, double left, double right) implements TimeAxis {
    @Override
    public double x(AxisPosition position) {
      return x(position.time());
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
            Canvas.Layer.BANDS, "rule", SvgPaths.line(new Point(x, 0), new Point(x, bottom + 4)));
        String text =
            relative && tick > 0
                ? "+" + Durations.format(tick)
                : Durations.format(zero + tick - origin);
        canvas.label("tag", FontMetrics.LABEL, List.of(new Point(x, bottom + 14)), text);
      }
    }
  }
}
