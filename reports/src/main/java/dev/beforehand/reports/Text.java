package dev.beforehand.reports;

import java.util.List;
import java.util.stream.Collectors;

/** Reports for a terminal or a test failure. */
public final class Text {
  private Text() {}

  /** The story, in lines. */
  public static String story(Story story) {
    return story.result().violations().stream()
        .filter(violation -> violation.property().equals(story.property()))
        .map(violation -> violation.property() + " is violated: " + violation.summary() + ".\n")
        .collect(Collectors.joining());
  }

  /** The rows as tables of property against fault. */
  public static String matrix(List<Row> rows) {
    StringBuilder text = new StringBuilder();
    for (Row row : rows) {
      text.append(row.subject()).append(' ').append(row.label());
      row.cells().forEach((name, cell) -> text.append("  " + name + ": " + cell.verdict()));
      text.append('\n');
    }
    return text.toString();
  }

  /** One line of users' text, with anything that a terminal would act on made visible. */
  public static String safe(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }
}
