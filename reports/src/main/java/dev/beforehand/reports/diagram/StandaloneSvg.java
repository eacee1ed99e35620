package dev.beforehand.reports.diagram;

import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Canvas;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.Point;
import dev.beforehand.reports.svg.TextStyle;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Lays out a story's headline, diagram, narrative and legend as one SVG picture, for use outside a
 * page.
 *
 * @param parts each drawing with its top left corner
 */
public record StandaloneSvg(String title, int width, int height, List<PlacedDrawing> parts) {
  private static final int MARGIN = 16;
  private static final int NARRATIVE_WIDTH = SpaceTimeLayout.TEXT_WIDTH + 12;

  public record PlacedDrawing(int x, int y, Drawing drawing) {}

  public static StandaloneSvg of(StoryView storyView) {
    ViolationView view = storyView.mainView;
    List<PlacedDrawing> parts = new ArrayList<>();
    SpaceTimeLayout layout = view.history.hasMessages() ? new SpaceTimeLayout(view) : null;
    Drawing diagram =
        layout == null
            ? TimelineDiagram.draw(view, false)
            : SpaceTimeDiagram.draw(view, layout, false);
    int width = Math.max(600, diagram.width() + (layout == null ? 0 : NARRATIVE_WIDTH));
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
    List<String> first = TextStyle.HEADING.wrap(storyView.headline() + (more ? "," : "."), width);
    List<String> rest =
        more ? TextStyle.BODY.wrap(storyView.circumstances() + ".", width) : List.of();
    int top = first.size() * TextStyle.HEADING.lineHeight;
    Canvas canvas = new Canvas(width, top + rest.size() * TextStyle.BODY.lineHeight + 2);
    write(canvas, TextStyle.HEADING, first, new Point(0, 11));
    write(canvas, TextStyle.BODY, rest, new Point(0, top + 11));
    return canvas.finish("");
  }

  private static Drawing narrative(ViolationView view, SpaceTimeLayout layout) {
    Canvas canvas = new Canvas(NARRATIVE_WIDTH, layout.bottom());
    for (int row = 0; row < view.steps.size(); row++) {
      NarrativeStep step = view.steps.get(row);
      canvas.stripe(row, layout.top(row), layout.top(row + 1));
      TextStyle style = view.isCulprit(step) ? TextStyle.MARKED_BODY : TextStyle.BODY;
      Point next = write(canvas, style, layout.lines(step), new Point(6, layout.y(row)));
      next = write(canvas, TextStyle.WARNING, SpaceTimeLayout.faultLines(step), next.plus(0, -1));
      write(canvas, TextStyle.TAG, SpaceTimeLayout.stateLines(step), next);
    }
    return canvas.finish("");
  }

  /** Writes lines under each other, and returns where the next would start. */
  private static Point write(Canvas canvas, TextStyle style, List<String> lines, Point start) {
    for (int i = 0; i < lines.size(); i++) {
      canvas.textFrom(style, lines.get(i), start.plus(0, i * style.lineHeight));
    }
    return start.plus(0, lines.size() * style.lineHeight);
  }

  private static Drawing legend(Drawing diagram, int width) {
    Map<LegendSymbol, Point> places = new EnumMap<>(LegendSymbol.class);
    Point at = new Point(0, 12);
    for (LegendSymbol symbol : diagram.symbols()) {
      double room = 56 + TextStyle.TAG.width(symbol.caption);
      at = at.x() + room > width ? new Point(0, at.y() + 24) : at;
      places.put(symbol, at);
      at = at.plus(room, 0);
    }
    Canvas canvas = new Canvas(width, at.y() + 12);
    for (var place : places.entrySet()) {
      place.getKey().draw(canvas, place.getValue().plus(20, 0));
      canvas.textFrom(TextStyle.TAG, place.getKey().caption, place.getValue().plus(44, 0));
    }
    return canvas.finish("");
  }
}
