package dev.beforehand.reports;

import dev.beforehand.reports.Canvas.Layer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * A story's sentence, diagram, narrative and legend as one picture that stands alone.
 *
 * @param parts each drawing with its top left corner
 */
record Poster(String title, int width, int height, List<Part> parts) {
  private static final int MARGIN = 16;

  record Part(int x, int y, Drawing drawing) {}

  static Poster of(Account account) {
    Scene scene = account.first;
    List<Part> parts = new ArrayList<>();
    Grid grid = scene.history.hasMessages() ? new Grid(scene) : null;
    Drawing diagram =
        grid == null ? Timeline.draw(scene, false) : SpaceTime.draw(scene, grid, false);
    int width = Math.max(600, diagram.width() + (grid == null ? 0 : Grid.TEXT_WIDTH + 12));
    int y = MARGIN;
    y += add(parts, y, heading(account, width)) + 6;
    if (grid != null) {
      y += add(parts, y, SpaceTime.header(scene, grid));
      parts.add(new Part(MARGIN + diagram.width(), y, narrative(scene, grid)));
    }
    y += add(parts, y, diagram) + 10;
    y += add(parts, y, legend(diagram, width));
    return new Poster(account.sentence(), width + 2 * MARGIN, y + MARGIN, parts);
  }

  private static int add(List<Part> parts, int y, Drawing drawing) {
    parts.add(new Part(MARGIN, y, drawing));
    return drawing.height();
  }

  private static Drawing heading(Account account, int width) {
    boolean more = !account.circumstances().isEmpty();
    List<String> first = Type.HEADING.wrap(account.headline() + (more ? "," : "."), width);
    List<String> rest = more ? Type.BODY.wrap(account.circumstances() + ".", width) : List.of();
    Canvas canvas =
        new Canvas(
            width, first.size() * Type.HEADING.lineHeight + rest.size() * Type.BODY.lineHeight + 2);
    Point next = write(canvas, "heading", Type.HEADING, new Point(0, 11), first);
    write(canvas, "body", Type.BODY, next, rest);
    return canvas.finish("");
  }

  private static Drawing narrative(Scene scene, Grid grid) {
    Canvas canvas = new Canvas(Grid.TEXT_WIDTH + 12, grid.bottom());
    for (int row = 0; row < scene.steps.size(); row++) {
      Step step = scene.steps.get(row);
      canvas.shape(
          Layer.BANDS,
          "row" + (row % 2 == 0 ? " even" : ""),
          Shapes.box(0, grid.top(row), canvas.width, grid.top(row + 1)));
      String css = scene.isCulprit(step) ? "body marked" : "body";
      Point next =
          write(canvas, css, Type.BODY, new Point(6, grid.y(row)), Grid.lines(scene, step));
      next = write(canvas, "warning", Type.BOLD, next.plus(0, -1), Grid.faultLines(step));
      write(canvas, "tag", Type.LABEL, next, Grid.stateLines(step));
    }
    return canvas.finish("");
  }

  private static Point write(
      Canvas canvas, String css, Type type, Point start, List<String> lines) {
    Point at = start;
    for (String line : lines) {
      canvas.textFrom(css, type, at, line);
      at = at.plus(0, type.lineHeight);
    }
    return at;
  }

  private static Drawing legend(Drawing diagram, int width) {
    Map<Symbol, Point> places = new EnumMap<>(Symbol.class);
    Point at = new Point(0, 12);
    for (Symbol symbol : diagram.symbols()) {
      double room = 56 + Type.LABEL.width(symbol.caption);
      at = at.x() + room > width ? new Point(0, at.y() + 24) : at;
      places.put(symbol, at);
      at = at.plus(room, 0);
    }
    Canvas canvas = new Canvas(width, at.y() + 12);
    places.forEach(
        (symbol, start) -> {
          symbol.draw(canvas, start.plus(20, 0));
          canvas.textFrom("tag", Type.LABEL, start.plus(44, 0), symbol.caption);
        });
    return canvas.finish("");
  }
}
