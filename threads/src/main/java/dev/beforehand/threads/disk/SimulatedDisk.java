package dev.beforehand.threads.disk;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Feature;
import com.google.common.jimfs.Jimfs;
import dev.beforehand.threads.disk.DiskJournal.Change;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One process's disk, through all its starts. It holds nothing but memory. */
public final class SimulatedDisk {
  private static final String FOLDER = "/data";
  private static final long MAX_BYTES = 1 << 30;
  private static final AtomicLong COUNT = new AtomicLong();

  final FileSystem files;
  private final DiskFileSystem view;
  private final DiskJournal journal = new DiskJournal();
  private final BiConsumer<String, Runnable> listener;
  private boolean recovering;
  private boolean off;

  /**
   * An empty disk.
   *
   * @param clock gives the times of files
   * @param listener is told of each change, as in "forced /data/log", with the way to take it back.
   *     The latest is taken back first, and a crash must follow.
   */
  public SimulatedDisk(InstantSource clock, BiConsumer<String, Runnable> listener) {
    this.listener = listener;
    this.files =
        Jimfs.newFileSystem(
            "disk" + COUNT.incrementAndGet(),
            Configuration.unix().toBuilder()
                .setWorkingDirectory("/")
                .setAttributeViews("basic", "posix")
                .setSupportedFeatures(Feature.FILE_CHANNEL)
                .setMaxSize(MAX_BYTES)
                .setFileTimeSource(() -> FileTime.from(clock.instant()))
                .build());
    this.view = new DiskFileSystem(this);
    restore(Map.of());
  }

  /** A directory that is empty at first. */
  public Path folder() {
    return view.getPath(FOLDER);
  }

  /** From now until {@link #recover}, nothing reaches the disk. */
  public void powerOff() {
    off = true;
  }

  /**
   * Leaves only what a crash would.
   *
   * @param losses is told in words of what it lost
   */
  public void recover(RandomGenerator random, Consumer<String> losses) {
    off = false;
    restore(journal.crash(random, losses));
  }

  private void restore(Map<String, byte @Nullable []> contents) {
    recovering = true;
    try (Stream<Path> walk = Files.walk(files.getPath("/"))) {
      List<Path> old = walk.skip(1).sorted(Comparator.reverseOrder()).toList();
      for (Path path : old) {
        Files.delete(path);
      }
      Files.createDirectories(folder());
      for (Map.Entry<String, byte @Nullable []> entry : contents.entrySet()) {
        Path path = view.getPath(entry.getKey());
        if (entry.getValue() == null) {
          Files.createDirectories(path);
        } else {
          Files.write(
              path,
              entry.getValue(),
              StandardOpenOption.CREATE_NEW,
              StandardOpenOption.WRITE,
              StandardOpenOption.SYNC);
        }
      }
      journal.add(new DiskJournal.Force(FOLDER));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      recovering = false;
    }
  }

  void record(String words, Change change) {
    if (off) {
      return;
    }
    if (!recovering) {
      listener.accept(words, journal::removeLast);
    }
    journal.add(change);
  }
}
