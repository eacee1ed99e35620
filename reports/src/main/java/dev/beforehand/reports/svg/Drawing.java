package dev.beforehand.reports.svg;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A finished SVG picture, for a template to write out.
 *
 * @param title what it shows, for readers who cannot see it
 * @param symbols those that a legend must explain
 */
public record Drawing(
    String title, int width, int height, List<Mark> marks, Set<LegendSymbol> symbols) {
  /** One SVG element: a path, or if {@code path} is empty, a text at {@code x} and {@code y}. */
  public record Mark(String css, String path, long x, long y, String text, MarkOwner owner) {}

  /**
   * What a mark stands for, by which the page's script shades it.
   *
   * @param step the number of the step that it belongs to, or 0
   * @param origin for a message, the step that sent it; otherwise the same as {@code step}
   * @param tip what to show under the pointer, or nothing
   */
  record MarkOwner(int step, int origin, String tip) {
    @Nullable String stepAttribute() {
      return step == 0 ? null : Integer.toString(step);
    }

    @Nullable String originAttribute() {
      return origin == step ? null : Integer.toString(origin);
    }
  }
}
