package dev.beforehand.reports.svg;

import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.List;

/**
 * The styles of text in a drawing: a CSS class, and an estimate of the room that text takes in it.
 * Pages are laid out without a browser, so the estimates suit the widest common sans-serif font.
 */
public enum TextStyle {
  PLAIN("", 12, 16),
  TAG("tag", 12, 16),
  NUMBER("number", 12, 16),
  TICK("tick", 12, 16),
  NAME("name", 13.6, 16),
  WARNING("warning", 13.6, 16),
  BLAMED("blamed", 13.6, 16),
  INVERSE("inverse", 13.6, 16),
  BODY("body", 14, 19),
  MARKED_BODY("body marked", 14, 19),
  HEADING("heading", 17.5, 22);

  final String css;
  private final double size;
  public final int lineHeight;

  TextStyle(String css, double size, int lineHeight) {
    this.css = css;
    this.size = size;
    this.lineHeight = lineHeight;
  }

  public double width(String text) {
    return size * text.codePoints().mapToDouble(TextStyle::ems).sum();
  }

  /** The text, cut in the middle if it is wider than {@code room}. */
  public String fit(String text, double room) {
    String fitted = Wording.clip(text, 200);
    for (int most = Math.min(text.length(), 200); most > 2 && width(fitted) > room; most--) {
      fitted = Wording.clip(text, most);
    }
    return fitted;
  }

  /** The text in lines no wider than {@code room}, broken at spaces where it has them. */
  public List<String> wrap(String text, double room) {
    List<String> lines = new ArrayList<>();
    int start = 0;
    int space = -1;
    double used = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int character = text.codePointAt(at);
      space = character == ' ' ? at : space;
      used += size * ems(character);
      if (used > room && at > start) {
        lines.add(text.substring(start, space > start ? space : at));
        start = space > start ? space + 1 : at;
        used = width(text.substring(start, text.offsetByCodePoints(at, 1)));
      }
    }
    lines.add(text.substring(start));
    return lines;
  }

  private static double ems(int character) {
    if (character > 0x7f) {
      return character > 0xffff ? 1.3 : character >= 0x900 ? 1.05 : 0.8;
    }
    if (" ijlI.,:;'|/".indexOf(character) >= 0) {
      return 0.33;
    }
    if ("frt()[]!-\"".indexOf(character) >= 0) {
      return 0.42;
    }
    if ("mwMW@%#&<>=+~^".indexOf(character) >= 0) {
      return 0.98;
    }
    return Character.isUpperCase(character) ? 0.74 : 0.63;
  }
}
