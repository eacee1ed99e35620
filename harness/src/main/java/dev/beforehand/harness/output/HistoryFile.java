package dev.beforehand.harness.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Saves a history where the user asks, without harm to a file that Beforehand did not write. */
public final class HistoryFile {
  public static final String RECORDER = "recorder";
  public static final String BEFOREHAND = "beforehand";

  private static final int HEADER_BYTES = 4096;

  private HistoryFile() {}

  /** Fails unless the file is missing, empty, or a history that Beforehand recorded. */
  public static void requireFree(Path file) {
    if (Files.isDirectory(file)) {
      throw new InputException(file + " is a folder; name a file for the history");
    }
    if (!Files.isRegularFile(file)) {
      return;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(HEADER_BYTES), UTF_8).lines().findFirst().orElse("");
      boolean ours =
          start.startsWith("{\"beforehand\":")
              && start.contains("\"" + RECORDER + "\":\"" + BEFOREHAND + "\"");
      if (!ours && Files.size(file) > 0) {
        throw new InputException(
            file + " exists, and Beforehand did not write it; remove it or choose another name");
      }
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }

  /** Makes sure that the file is free and that its folder is there. */
  public static void prepare(Path file) {
    requireFree(file);
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }

  public static void save(History history, Path file) {
    prepare(file);
    try (OutputStream out = Files.newOutputStream(file)) {
      JsonHistoryWriter.write(history, out);
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }
}
