package dev.beforehand.harness.output;

import dev.beforehand.histories.History;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

/** Tells the user's histories apart, whatever they were called on the command line. */
final class CheckedInput {
  private CheckedInput() {}

  /** The whole paths of the logs. A pipe has no lasting name, so its content stands for it. */
  static String fullName(List<Path> logs, History history) {
    try {
      List<String> names = new ArrayList<>();
      for (Path log : logs) {
        if (isPipe(log)) {
          CheckedOutputStream out =
              new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
          JsonHistoryWriter.write(history, out);
          return "piped history %08x".formatted(out.getChecksum().getValue());
        }
        names.add(log.toAbsolutePath().normalize().toString());
      }
      return String.join(" + ", names);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isPipe(Path log) {
    return log.equals(Importer.STANDARD_INPUT) || HistoryFile.isStream(log);
  }
}
