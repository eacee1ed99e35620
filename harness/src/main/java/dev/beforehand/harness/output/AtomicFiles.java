package dev.beforehand.harness.output;

import dev.beforehand.faults.live.ExitHook;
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
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** Writes files so that a name stands for a whole file or for none, even if the disk fills up. */
final class AtomicFiles {
  // The drafts that are on disk. Its lock also guards the field below.
  private static final Set<Path> DRAFTS = new HashSet<>();
  private static boolean exiting;

  static {
    try {
      new ExitHook(AtomicFiles::removeDrafts);
    } catch (IllegalStateException e) {
      // A shutdown hook is writing, and the JVM waits for it.
    }
  }

  /** What becomes of a draft that is whole. */
  interface DraftUse {
    Path apply(Path draft) throws IOException;
  }

  private AtomicFiles() {}

  /** Writes a draft beside the file, and then renames it. */
  static void write(Path file, OutputFolder.Content content) throws IOException {
    withDraft(
        Objects.requireNonNull(file.toAbsolutePath().getParent()),
        content,
        draft -> Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE));
  }

  /**
   * Writes a file with a hidden name for {@code use} to rename. It is removed if that does not
   * happen, on Ctrl-C too.
   */
  static Path withDraft(Path folder, OutputFolder.Content content, DraftUse use)
      throws IOException {
    Path draft = folder.resolve(".beforehand-" + UUID.randomUUID() + ".part");
    try {
      try (OutputStream out = new BufferedOutputStream(create(draft))) {
        content.writeTo(out);
      }
      return use.apply(draft);
    } finally {
      synchronized (DRAFTS) {
        if (DRAFTS.remove(draft)) {
          Files.deleteIfExists(draft);
        }
      }
    }
  }

  private static OutputStream create(Path draft) throws IOException {
    synchronized (DRAFTS) {
      if (exiting) {
        throw new IOException("interrupted");
      }
      OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW);
      DRAFTS.add(draft);
      return out;
    }
  }

  private static void removeDrafts() {
    synchronized (DRAFTS) {
      exiting = true;
      DRAFTS.forEach(draft -> draft.toFile().delete());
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
      withDraft(existing, out -> {}, draft -> draft);
    } catch (NoSuchFileException e) {
      throw new FileSystemException(existing.toString(), null, "no file can be made there");
    }
  }
}
