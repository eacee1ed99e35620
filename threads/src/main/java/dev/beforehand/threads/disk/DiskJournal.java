package dev.beforehand.threads.disk;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a disk in order, and the rules for what a crash leaves of them. A file's contents
 * are durable once that file is forced. Changes to directories reach the disk in order, and any
 * force makes them durable, as in a journalling file system.
 */
final class DiskJournal {
  private static final int SECTOR = 512;

  /** Files are named by a key, which stays the same when they are moved. */
  sealed interface Change {}

  /** Without a file, a directory. */
  record Create(String path, @Nullable Object file) implements Change {}

  record Delete(String path) implements Change {}

  record Move(String from, String to) implements Change {}

  @SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
  record Write(Object file, int position, byte[] bytes) implements Change {}

  record Truncate(Object file, int size) implements Change {}

  record Force(Object file) implements Change {}

  private final List<Change> changes = new ArrayList<>();

  void add(Change change) {
    changes.add(change);
  }

  void removeLast() {
    changes.remove(changes.size() - 1);
  }

  /**
   * Empties the journal, and gives what survives a crash: the contents of each path, which are null
   * for a directory.
   *
   * @param losses is told in words of what does not
   */
  SortedMap<String, byte @Nullable []> crash(RandomGenerator random, Consumer<String> losses) {
    List<Change> ofDirectories = new ArrayList<>();
    int durable = 0;
    Map<Object, FileHistory> files = new LinkedHashMap<>();
    for (Change change : changes) {
      if (change instanceof Write write) {
        files.computeIfAbsent(write.file(), any -> new FileHistory()).unforced.add(write);
      } else if (change instanceof Truncate truncate) {
        files.computeIfAbsent(truncate.file(), any -> new FileHistory()).unforced.add(truncate);
      } else if (change instanceof Force force) {
        files.computeIfAbsent(force.file(), any -> new FileHistory()).force();
        durable = ofDirectories.size();
      } else {
        ofDirectories.add(change);
      }
    }
    changes.clear();
    int kept = durable + random.nextInt(ofDirectories.size() - durable + 1);
    if (kept < ofDirectories.size()) {
      losses.accept("lost the last " + (ofDirectories.size() - kept) + " change(s) to directories");
    }
    SortedMap<String, byte @Nullable []> contents = new TreeMap<>();
    tree(ofDirectories.subList(0, kept))
        .forEach(
            (path, file) -> {
              FileHistory history = files.getOrDefault(file, new FileHistory());
              if (file != null && history.crash(random)) {
                losses.accept("lost or tore what was written to " + path + " and not forced");
              }
              contents.put(path, file == null ? null : history.contents.toByteArray());
            });
    return contents;
  }

  private static SortedMap<String, @Nullable Object> tree(List<Change> changes) {
    SortedMap<String, @Nullable Object> tree = new TreeMap<>();
    for (Change change : changes) {
      if (change instanceof Create create) {
        tree.put(create.path(), create.file());
      } else if (change instanceof Delete delete) {
        tree.remove(delete.path());
      } else if (change instanceof Move move) {
        // '0' is the character after '/'.
        Map<String, @Nullable Object> moved =
            new HashMap<>(tree.subMap(move.from() + "/", move.from() + "0"));
        moved.put(move.from(), tree.get(move.from()));
        tree.keySet().removeAll(moved.keySet());
        moved.forEach(
            (path, file) -> tree.put(move.to() + path.substring(move.from().length()), file));
      }
    }
    return tree;
  }

  /** One file's durable contents, and the changes since. */
  private static final class FileHistory {
    final Contents contents = new Contents();
    final List<Change> unforced = new ArrayList<>();

    void force() {
      unforced.forEach(contents::apply);
      unforced.clear();
    }

    /** Keeps none, a beginning or any selection of the changes. Returns whether any is lost. */
    boolean crash(RandomGenerator random) {
      int way = unforced.isEmpty() ? 0 : random.nextInt(5);
      int whole = way < 2 ? 0 : random.nextInt(unforced.size() + 1);
      unforced.subList(0, whole).forEach(contents::apply);
      if (way >= 2 && whole < unforced.size() && unforced.get(whole) instanceof Write torn) {
        contents.tear(torn, random.nextInt(torn.bytes().length));
      }
      for (int i = whole + 1; way == 4 && i < unforced.size(); i++) {
        if (random.nextBoolean()) {
          contents.apply(unforced.get(i));
        }
      }
      return whole < unforced.size();
    }
  }

  private static final class Contents extends ByteArrayOutputStream {
    void apply(Change change) {
      if (change instanceof Write write) {
        put(write, write.bytes().length);
      } else if (change instanceof Truncate truncate) {
        count = Math.min(count, truncate.size());
      }
    }

    /** A file may grow by any part of a write, but a sector is overwritten whole or not at all. */
    void tear(Write write, int length) {
      int end = write.position() + length;
      put(write, (end >= count ? end : end / SECTOR * SECTOR) - write.position());
    }

    private void put(Write write, int length) {
      if (length > 0) {
        writeBytes(new byte[Math.max(0, write.position() + length - count)]);
        System.arraycopy(write.bytes(), 0, buf, write.position(), length);
      }
    }
  }
}
