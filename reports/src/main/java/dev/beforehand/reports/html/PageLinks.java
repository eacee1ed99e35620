package dev.beforehand.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.History;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

  /**
   * A link that downloads a file beside the page. A browser shows a file on disk instead of saving
   * it, so a small one is copied into the link.
   */
  public static String download(@Nullable Path folder, String file) {
    Path path = folder == null ? null : folder.resolve(file);
    try {
      return path != null && Files.isRegularFile(path) && Files.size(path) <= MAX_EMBEDDED_BYTES
          ? download(Files.readAllBytes(path))
          : beside(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A link that downloads these bytes. */
  public static String download(byte[] content) {
    return "data:application/octet-stream;base64," + Base64.getEncoder().encodeToString(content);
  }

  /**
   * A link to the history itself, if it is small, so that a page that is passed on alone has it.
   */
  public static Optional<String> embedded(History history) {
    if (history.size() + history.faults().size() > MAX_EMBEDDED_EVENTS) {
      return Optional.empty();
    }
    return Optional.of(JsonHistoryWriter.toString(history).getBytes(UTF_8))
        .filter(bytes -> bytes.length <= MAX_EMBEDDED_BYTES)
        .map(PageLinks::download);
  }
}
