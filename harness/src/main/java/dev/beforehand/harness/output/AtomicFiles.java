package dev.beforehand.harness.output;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.UUID;

/** Writes files so that a name stands for a whole file or for none, even if the disk fills up. */
final class AtomicFiles {
  private AtomicFiles() {}

  /** Writes a draft beside the file, and then renames it. */
  static void write(Path file, OutputFolder.Content content) throws IOException {
    Path draft = draftIn(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    try {
      writeNew(draft, content);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** A hidden name that no file has. */
  static Path draftIn(Path folder) {
    return folder.resolve(".beforehand-" + UUID.randomUUID() + ".part");
  }

  static void writeNew(Path file, OutputFolder.Content content) throws IOException {
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW))) {
      content.writeTo(out);
    }
  }

  /** Fails unless files can be made in this folder, which need not exist yet. Leaves nothing. */
  static void requireWritable(Path folder) throws IOException {
    Path existing = folder.toAbsolutePath();
    while (Files.notExists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    if (!Files.readAttributes(existing, BasicFileAttributes.class).isDirectory()) {
      throw new FileSystemException(existing.toString(), null, "it is a file, not a folder");
    }
    try {
      Files.delete(Files.createFile(draftIn(existing)));
    } catch (NoSuchFileException e) {
      throw new FileSystemException(existing.toString(), null, "no file can be made there");
    }
  }
}
