package dev.beforehand.reports.diagram;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import dev.beforehand.reports.svg.TextStyle;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Draws one trace as tracing tools do: a row for each span, under its parent's, with a bar from its
 * start to its end by its own service's clock.
 */
final class TraceDiagram {
  private static final int MAX_ROWS = 60;
  private static final int WIDTH = 720;
  // A span's name stands above its bar, so that a narrow window has room for both.
  private static final int ROW = 42;
  private static final int NAME_WIDTH = 440;
  private static final int INDENT = 10;
  private static final int MAX_INDENTS = 8;

  private record SpanRow(int event, int depth) {}

  private final ViolationView view;
  private final History history;
  private final Map<Integer, Integer> parents = new HashMap<>();

  private TraceDiagram(ViolationView view) {
    this.view = view;
    this.history = view.history;
    history.links().forEach(link -> parents.put(link.to(), link.from()));
  }

  /** The trace that has the violation, or else the first that the view shows. */
  static Drawing draw(ViolationView view) {
    return new TraceDiagram(view).draw();
  }

  private Drawing draw() {
    List<SpanRow> rows = rows(shownSpans());
    long from = rows.stream().mapToLong(row -> history.time(row.event)).min().orElseThrow();
    long until = rows.stream().mapToLong(row -> end(row.event)).max().orElseThrow();
    TimeAxis axis = new TimeAxis.ByTime(from, from, until, 40, WIDTH - 40);
    Canvas canvas = new Canvas(WIDTH, rows.size() * ROW + 28);
    Map<Integer, Point> starts = new HashMap<>();
    for (int index = 0; index < rows.size(); index++) {
      int event = rows.get(index).event;
      Point start = new Point(axis.x(new AxisPosition(0, history.time(event))), index * ROW + 29);
      double right = Math.max(start.x() + 3, axis.x(new AxisPosition(0, end(event))));
      starts.put(event, start);
      canvas.stripe(index, index * ROW, (index + 1) * ROW);
      boolean blamed = view.isCulprit(event);
      TextStyle style = blamed ? TextStyle.BLAMED : TextStyle.PLAIN;
      int indent = 8 + INDENT * Math.min(rows.get(index).depth, MAX_INDENTS);
      String name = Wording.process(history.processName(event)) + ": " + history.f(event);
      canvas.laneName(
          style, style.fit(name, NAME_WIDTH - indent), new Point(indent, start.y() - 18));
      canvas
          .forStep(view.number(event), view.sentences.event(event))
          .shape(
              Layer.BARS,
              blamed ? LegendSymbol.CULPRIT : LegendSymbol.SPAN,
              SvgPaths.box(start.x(), start.y() - 7, right, start.y() + 7));
    }
    List<Point> pair =
        view.explanation.chain.stream().map(starts::get).filter(Objects::nonNull).toList();
    if (pair.size() == 2) {
      canvas.arrow(LegendSymbol.CHAIN, pair.get(0), pair.get(1));
    }
    axis.draw(canvas, rows.size() * ROW);
    return canvas.finish("The spans of one trace, with time running to the right");
  }

  /**
   * The culprits and their ancestors, and then as many others of their trace as there is room for.
   */
  private Set<Integer> shownSpans() {
    Set<Integer> shown = new LinkedHashSet<>(view.explanation.culprits);
    int first = shown.isEmpty() ? view.excerpt.events.get(0) : shown.iterator().next();
    for (Integer span = first; span != null && shown.size() < MAX_ROWS; span = parents.get(span)) {
      shown.add(span);
    }
    Object trace = history.extra(first).get(Event.TRACE);
    IntStream.range(0, history.size())
        .filter(span -> Objects.equals(trace, history.extra(span).get(Event.TRACE)))
        .takeWhile(span -> shown.size() < MAX_ROWS)
        .forEach(shown::add);
    return shown;
  }

  /** The spans with each one's children right under it. */
  private List<SpanRow> rows(Set<Integer> shown) {
    Map<Integer, List<Integer>> children = new HashMap<>();
    shown.stream()
        .sorted((a, b) -> Integer.compare(b, a))
        .forEach(
            span -> {
              int parent = parents.getOrDefault(span, History.NONE);
              children
                  .computeIfAbsent(
                      shown.contains(parent) ? parent : History.NONE, any -> new ArrayList<>())
                  .add(span);
            });
    List<SpanRow> rows = new ArrayList<>();
    Deque<SpanRow> pending = new ArrayDeque<>(List.of(new SpanRow(History.NONE, -1)));
    while (!pending.isEmpty()) {
      SpanRow row = pending.pop();
      rows.add(row);
      children
          .getOrDefault(row.event, List.of())
          .forEach(child -> pending.push(new SpanRow(child, row.depth + 1)));
    }
    return rows.subList(1, rows.size());
  }

  private long end(int span) {
    return history.time(span)
        + (history.extra(span).get(Event.DURATION) instanceof Long nanos ? Math.max(0, nanos) : 0);
  }
}
