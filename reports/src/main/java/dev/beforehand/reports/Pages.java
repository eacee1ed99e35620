package dev.beforehand.reports;

import java.util.List;

/** Offline HTML pages. */
public final class Pages {
  private Pages() {}

  /** The page that tells a story. */
  public static String story(Story story) {
    return page(Text.story(story));
  }

  /** The page that lists all rows. */
  public static String index(List<Row> rows) {
    return page(Text.matrix(rows));
  }

  private static String page(String text) {
    return "<!doctype html><meta charset=utf-8><pre>"
        + text.replace("&", "&amp;").replace("<", "&lt;")
        + "</pre>";
  }
}
