package dev.beforehand.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.History;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Optional;

/** Builds the targets of a page's links: files beside it, and its own embedded history. */
public final class PageLinks {
  private static final int MAX_EMBEDDED_EVENTS = 2_000;
  private static final int MAX_EMBEDDED_BYTES = 200_000;

  private PageLinks() {}

  /**
   * A file beside the page. Whatever its name, it cannot be taken for another place or a script.
   */
  public static String beside(String file) {
    return URLEncoder.encode(file, UTF_8).replace("+", "%20");
  }

  /** The history in Base64, if it is small, so that a page that is passed on alone has it. */
  public static Optional<String> embedded(History history) {
    if (history.size() + history.faults().size() > MAX_EMBEDDED_EVENTS) {
      return Optional.empty();
    }
    return Optional.of(JsonHistoryWriter.toString(history).getBytes(UTF_8))
        .filter(bytes -> bytes.length <= MAX_EMBEDDED_BYTES)
        .map(Base64.getEncoder()::encodeToString);
  }
}
