package dev.beforehand.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.checker.Result;
import dev.beforehand.histories.History;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file that a page offers. A browser shows a file on disk instead of saving it, so a small one is
 * copied into its link. That also keeps it with a page that is passed on alone.
 *
 * @param base64 the content, or null if the link leads to the file beside the page
 */
public record Download(String caption, String file, @Nullable String base64) {
  private static final int MAX_EVENTS = 10_000;
  private static final int MAX_BYTES = 1_000_000;

  public static Download of(String caption, String file, byte[] content) {
    return new Download(caption, file, Base64.getEncoder().encodeToString(content));
  }

  /**
   * The files of a story, led by its history with how that was judged, unless that is among them.
   *
   * @param files the names of files in the folder, by caption
   */
  public static List<Download> ofStory(
      Result result, Map<String, String> files, @Nullable Path folder) {
    List<Download> all = new ArrayList<>();
    // A log is there to be read, not saved.
    files.forEach(
        (caption, file) ->
            all.add(
                new Download(caption, file, file.endsWith(".log") ? null : read(folder, file))));
    History history = result.history();
    boolean saved = files.values().stream().anyMatch(file -> file.endsWith(".jsonl"));
    if (!saved && history.size() + history.faults().size() <= MAX_EVENTS) {
      byte[] bytes = JsonHistoryWriter.toString(result.judgedHistory()).getBytes(UTF_8);
      if (bytes.length <= MAX_BYTES) {
        all.add(0, of("The history, with how it was judged", "history.jsonl", bytes));
      }
    }
    return all;
  }

  private static @Nullable String read(@Nullable Path folder, String file) {
    Path path = folder == null ? null : folder.resolve(file);
    try {
      return path != null && Files.isRegularFile(path) && Files.size(path) <= MAX_BYTES
          ? Base64.getEncoder().encodeToString(Files.readAllBytes(path))
          : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
