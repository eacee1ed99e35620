package dev.beforehand.faults.live;

import dev.beforehand.histories.InputException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder for the processes of one run. */
public final class TempFolder {
  private final Path root;

  public TempFolder(String prefix) {
    try {
      root = Files.createTempDirectory(prefix);
    } catch (IOException e) {
      throw new InputException(System.getProperty("java.io.tmpdir"), e);
    }
  }

  /** The folder of this name in it, which is made if need be. */
  public Path child(String name) {
    try {
      return Files.createDirectories(root.resolve(name));
    } catch (IOException e) {
      throw new InputException(root.toString(), e);
    }
  }

  /** Deletes it with all that is in it, and follows no link out of it. */
  public void delete() {
    try (Stream<Path> files = Files.walk(root)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException | UncheckedIOException e) {
      System.err.println("beforehand: " + root + " was not deleted: " + e.getMessage());
    }
  }
}
