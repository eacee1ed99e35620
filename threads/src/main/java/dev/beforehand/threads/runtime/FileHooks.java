package dev.beforehand.threads.runtime;

import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps real files from carrying state between programs, since a crash would lose none of it and
 * the next run would find it. A program may write any file, and read those that no other has
 * written. A file is given as a name, a {@link File} or a {@link Path}.
 */
public final class FileHooks {
  private static final int READ_WRITE_MODE = 2;
  private static final Object SEVERAL = new Object();

  /** For each real file that was written, the identity of its one writer, or {@link #SEVERAL}. */
  private static final Map<File, Object> WRITERS = new ConcurrentHashMap<>();

  private FileHooks() {}

  /** Comes before a use of the file's content, size or existence. */
  public static void read(@Nullable Object file) {
    use(file, FileHooks::ofAnother);
  }

  public static void list(@Nullable Object folder) {
    use(
        folder,
        real -> {
          File[] files = real.listFiles();
          for (File file : files == null ? new File[0] : files) {
            if (ofAnother(file) != null) {
              return file;
            }
          }
          return null;
        });
  }

  public static void write(@Nullable Object file) {
    use(
        file,
        real -> {
          WRITERS.put(real, ofAnother(real) == null ? caller() : SEVERAL);
          return null;
        });
  }

  /** Comes before a copy or a move. */
  public static void transfer(@Nullable Object from, @Nullable Object to) {
    read(from);
    write(to);
  }

  /** Comes before the creation of a file, whose result tells whether it was there. */
  public static void create(@Nullable Object file) {
    transfer(file, file);
  }

  /** Comes before the opening of a {@code RandomAccessFile}. */
  public static void open(@Nullable Object file, int mode) {
    read(file);
    if ((mode & READ_WRITE_MODE) != 0) {
      write(file);
    }
  }

  /** Comes before the opening of a channel, which tells the file's size whatever its options. */
  public static void open(@Nullable Object file, Set<? extends OpenOption> options) {
    read(file);
    if (ThreadHooks.isSimulated()
        && (options.contains(StandardOpenOption.WRITE)
            || options.contains(StandardOpenOption.APPEND))) {
      write(file);
    }
  }

  /** Refuses the program if the action, which gets a real file, returns one. */
  private static void use(@Nullable Object file, Function<File, @Nullable File> action) {
    if (!ThreadHooks.isSimulated()) {
      return;
    }
    File shared;
    Carrier.suspendSimulation();
    try {
      File real = real(file);
      shared = real == null ? null : action.apply(real);
    } finally {
      Carrier.resumeSimulation();
    }
    if (shared != null) {
      SystemHooks.refuse("shared the real file " + shared + " with another node, start or run");
    }
  }

  private static @Nullable File real(@Nullable Object file) {
    boolean isReal =
        file != null
            && !(file instanceof Path path
                && !path.getFileSystem().equals(FileSystems.getDefault()));
    return isReal ? new File(String.valueOf(file)).getAbsoluteFile() : null;
  }

  private static @Nullable File ofAnother(File file) {
    Object writer = WRITERS.get(file);
    return writer != null && !writer.equals(caller()) && file.isFile() ? file : null;
  }

  private static Object caller() {
    SimulatedThread self = Carrier.carried();
    return self == null ? SEVERAL : self.program.identity;
  }
}
