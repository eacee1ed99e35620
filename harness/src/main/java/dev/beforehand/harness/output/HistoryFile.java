package dev.beforehand.harness.output;

import static dev.beforehand.harness.load.ProtocolUnderTest.BEFOREHAND;
import static dev.beforehand.harness.load.ProtocolUnderTest.RECORDER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Saves a history where the user asks, without harm to a file that Beforehand did not write. */
public final class HistoryFile {
  private static final int HEADER_BYTES = 4096;

  private HistoryFile() {}

  /**
   * Fails unless the file can be written, and is missing, empty, a stream, or a history that
   * Beforehand recorded.
   */
  public static void requireFree(Path file) {
    if (Files.isDirectory(FileNames.requireDecoded(file))) {
      throw new InputException(file + " is a folder; name a file for the history");
    }
    if (isStream(file)) {
      return;
    }
    try {
      AtomicFiles.requireWritable(Objects.requireNonNull(followed(file).getParent()));
    } catch (IOException e) {
      throw new InputException("cannot write the history to " + file, e);
    }
    if (!Files.exists(file)) {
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
    try {
      if (isStream(file)) {
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
          JsonHistoryWriter.write(history, out);
        }
      } else {
        AtomicFiles.write(followed(file), out -> JsonHistoryWriter.write(history, out));
      }
    } catch (IOException e) {
      throw new InputException("cannot write the history to " + file, e);
    }
  }

  /** Whether this is a pipe, a device or an open descriptor: it is written once, not replaced. */
  public static boolean isStream(Path file) {
    return Files.exists(file)
        && (!Files.isRegularFile(file)
            || (Files.isSymbolicLink(file)
                && (file.startsWith("/dev") || file.startsWith("/proc"))));
  }

  /** The file that a link stands for, which is replaced in its stead. */
  private static Path followed(Path file) throws IOException {
    return Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
  }
}
