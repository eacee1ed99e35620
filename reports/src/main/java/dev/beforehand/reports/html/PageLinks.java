package dev.beforehand.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** Builds the targets of a page's links to the files beside it. */
public final class PageLinks {
  private PageLinks() {}

  /**
   * A file beside the page. Whatever its name, it cannot be taken for another place or a script.
   */
  public static String beside(String file) {
    return URLEncoder.encode(file, UTF_8).replace("+", "%20");
  }
}
