package dev.beforehand.reports.diagram;

import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Canvas.Layer;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.FontMetrics;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.SvgPaths;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * A story's sentence, diagram, narrative and legend as one picture that stands alone.
 *
 * @param parts each drawing with its top left corner
 */
public record StandaloneSvg(String title, int width, int height, List<PlacedDrawing> parts) {
  private static final int MARGIN = 16;

  public record PlacedDrawing(int x, int y, Drawing drawing) {}

  public static StandaloneSvg of(StoryView storyView) {
    ViolationView view = storyView.mainView;
    List<PlacedDrawing> parts = new ArrayList<>();
    SpaceTimeLayout layout = view.history.hasMessages() ? new SpaceTimeLayout(view) : null;
    Drawing diagram =
        layout == null
            ? TimelineDiagram.draw(view, false)
            : SpaceTimeDiagram.draw(view, layout, false);
    int width =
        Math.max(600, diagram.width() + (layout == null ? 0 : SpaceTimeLayout.TEXT_WIDTH + 12));
    int y = MARGIN;
    y += add(parts, y, heading(storyView, width)) + 6;
    if (layout != null) {
      y += add(parts, y, SpaceTimeDiagram.header(view, layout));
      parts.add(new PlacedDrawing(MARGIN + diagram.width(), y, narrative(view, layout)));
    }
    y += add(parts, y, diagram) + 10;
    y += add(parts, y, legend(diagram, width));
    return new StandaloneSvg(storyView.sentence(), width + 2 * MARGIN, y + MARGIN, parts);
  }

  private static int add(List<PlacedDrawing> parts, int y, Drawing drawing) {
    parts.add(new PlacedDrawing(MARGIN, y, drawing));
    return drawing.height();
  }

  private static Drawing heading(StoryView storyView, int width) {
    boolean more = !storyView.circumstances().isEmpty();
    List<String> first = FontMetrics.HEADING.wrap(storyView.headline() + (more ? "," : "."), width);
    List<String> rest =
        more ? FontMetrics.BODY.wrap(storyView.circumstances() + ".", width) : List.of();
    Canvas canvas =
        new Canvas(
            width,
            first.size() * FontMetrics.HEADING.lineHeight
                + rest.size() * FontMetrics.BODY.lineHeight
                + 2);
    Point next = write(canvas, "heading", FontMetrics.HEADING, new Point(0, 11), first);
    write(canvas, "body", FontMetrics.BODY, next, rest);
    return canvas.finish("");
  }

  private static Drawing narrative(ViolationView view, SpaceTimeLayout layout) {
    Canvas canvas = new Canvas(SpaceTimeLayout.TEXT_WIDTH + 12, layout.bottom());
    for (int row = 0; row < view.steps.size(); row++) {
      NarrativeStep step = view.steps.get(row);
      canvas.shape(
          Layer.BANDS,
          "row" + (row % 2 == 0 ? " even" : ""),
          SvgPaths.box(0, layout.top(row), canvas.width, layout.top(row + 1)));
      String css = view.isCulprit(step) ? "body marked" : "body";
      Point next =
          write(
              canvas,
              css,
              FontMetrics.BODY,
              new Point(6, layout.y(row)),
              SpaceTimeLayout.lines(view, step));
      next =
          write(
              canvas,
              "warning",
              FontMetrics.BOLD,
              next.plus(0, -1),
              SpaceTimeLayout.faultLines(step));
      write(canvas, "tag", FontMetrics.LABEL, next, SpaceTimeLayout.stateLines(step));
    }
    return canvas.finish("");
  }

  private static Point write(
      Canvas canvas, String css, FontMetrics font, Point start, List<String> lines) {
    Point at = start;
    for (String line : lines) {
      canvas.textFrom(css, font, at, line);
      at = at.plus(0, font.lineHeight);
    }
    return at;
  }

  private static Drawing legend(Drawing diagram, int width) {
    Map<LegendSymbol, Point> places = new EnumMap<>(LegendSymbol.class);
    Point at = new Point(0, 12);
    for (LegendSymbol symbol : diagram.symbols()) {
      double room = 56 + FontMetrics.LABEL.width(symbol.caption);
      at = at.x() + room > width ? new Point(0, at.y() + 24) : at;
      places.put(symbol, at);
      at = at.plus(room, 0);
    }
    Canvas canvas = new Canvas(width, at.y() + 12);
    places.forEach(
        (symbol, start) -> {
          symbol.draw(canvas, start.plus(20, 0));
          canvas.textFrom("tag", FontMetrics.LABEL, start.plus(44, 0), symbol.caption);
        });
    return canvas.finish("");
  }
}
