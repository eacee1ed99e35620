package dev.beforehand.faults.exec;

import dev.beforehand.histories.InputException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder for each node, which lasts for one run. */
final class NodeFolders {
  private final Path root;

  NodeFolders() {
    try {
      root = Files.createTempDirectory("beforehand-nodes-");
    } catch (IOException e) {
      throw new InputException(System.getProperty("java.io.tmpdir"), e);
    }
  }

  Path of(int node) {
    try {
      return Files.createDirectories(root.resolve(ExecNode.name(node)));
    } catch (IOException e) {
      throw new InputException(root.toString(), e);
    }
  }

  /** Deletes them, and follows no link out of them. */
  void delete() {
    try (Stream<Path> files = Files.walk(root)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException | UncheckedIOException e) {
      System.err.println("beforehand: " + root + " was not deleted: " + e.getMessage());
    }
  }
}
