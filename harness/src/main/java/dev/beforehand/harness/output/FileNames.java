package dev.beforehand.harness.output;

import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import java.nio.file.Path;

/** Refuses the names of files that Java could not decode, and would take for other files. */
public final class FileNames {
  private static final char REPLACEMENT = '\uFFFD';

  private FileNames() {}

  /**
   * The path of this name.
   *
   * @throws InputException if the locale cannot spell it, or the folder that it is relative to
   */
  public static Path parse(String name) {
    requireDecoded(name, "the name");
    return requireDecoded(Path.of(name));
  }

  /** Java resolves a relative path against its own spelling of the working folder. */
  static Path requireDecoded(Path path) {
    boolean inWorkingFolder = path.toAbsolutePath().startsWith(Path.of("").toAbsolutePath());
    if (inWorkingFolder && !path.equals(Importer.STANDARD_INPUT)) {
      requireDecoded(System.getProperty("user.dir"), "the name of the working folder");
    }
    return path;
  }

  private static void requireDecoded(String name, String what) {
    if (name.indexOf(REPLACEMENT) >= 0) {
      throw new InputException(
          "%s %s is not in this locale's encoding, %s; set one that fits, as with LC_ALL=C.UTF-8"
              .formatted(what, name, System.getProperty("native.encoding")));
    }
  }
}
