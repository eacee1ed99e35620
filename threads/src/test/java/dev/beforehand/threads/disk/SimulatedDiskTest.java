package dev.beforehand.threads.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulatedDiskTest {
  interface Work {
    void run(Path folder) throws IOException;
  }

  /** All that a crash after the work can leave. A second crash must change nothing. */
  private static Set<String> outcomes(Work work) throws IOException {
    Set<String> outcomes = new HashSet<>();
    for (int seed = 0; seed < 100; seed++) {
      SimulatedDisk disk = new SimulatedDisk(InstantSource.system(), (words, undo) -> {});
      work.run(disk.folder());
      SplittableRandom random = new SplittableRandom(seed);
      disk.recover(random, loss -> {});
      String left = files(disk.folder());
      disk.recover(random, loss -> {});
      assertThat(files(disk.folder())).isEqualTo(left);
      outcomes.add(left);
    }
    return outcomes;
  }

  private static String files(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(file).toString(), Files.readString(file));
      }
    }
    return files.toString();
  }

  private static void writeForced(Path file, String text) throws IOException {
    Files.writeString(file, text, CREATE, WRITE, SYNC);
  }

  @Test
  void anAppendThatIsNotForcedMayBeTornAnywhere() throws IOException {
    Work work =
        folder -> {
          writeForced(folder.resolve("a"), "1");
          Files.writeString(folder.resolve("a"), "23", APPEND);
          writeForced(folder.resolve("other"), "x");
        };
    assertThat(outcomes(work))
        .containsOnly("{a=1, other=x}", "{a=12, other=x}", "{a=123, other=x}");
  }

  @Test
  void aSectorIsOverwrittenWholeOrNotAtAll() throws IOException {
    Work work =
        folder -> {
          writeForced(folder.resolve("a"), "old");
          try (FileChannel channel = FileChannel.open(folder.resolve("a"), WRITE)) {
            channel.write(ByteBuffer.wrap("new".getBytes(UTF_8)), 0);
          }
        };
    assertThat(outcomes(work)).containsOnly("{a=old}", "{a=new}");
  }

  @Test
  void aRenameIsDurableOnceItsDirectoryIsForced() throws IOException {
    Work renaming =
        folder -> {
          writeForced(folder.resolve("a"), "1");
          writeForced(folder.resolve("b"), "2");
          Files.move(folder.resolve("b"), folder.resolve("a"), ATOMIC_MOVE);
        };
    assertThat(outcomes(renaming)).containsOnly("{a=1, b=2}", "{a=2}");
    Work forcing =
        folder -> {
          renaming.run(folder);
          try (FileChannel directory = FileChannel.open(folder, READ)) {
            directory.force(true);
          }
        };
    assertThat(outcomes(forcing)).containsOnly("{a=2}");
  }

  @Test
  void aFileThatIsRewrittenInPlaceMayBeLeftEmpty() throws IOException {
    Work work =
        folder -> {
          writeForced(folder.resolve("a"), "1");
          Files.writeString(folder.resolve("a"), "2");
        };
    assertThat(outcomes(work)).containsOnly("{a=1}", "{a=}", "{a=2}");
  }

  @Test
  void directoriesMoveWithTheirFiles() throws IOException {
    Work work =
        folder -> {
          writeForced(Files.createDirectories(folder.resolve("d/e")).resolve("a"), "1");
          writeForced(folder.resolve("d.txt"), "2");
          writeForced(folder.resolve("gone"), "3");
          Files.move(folder.resolve("d"), folder.resolve("m"));
          Files.delete(folder.resolve("gone"));
          Files.copy(folder.resolve("d.txt"), folder.resolve("copy"));
          writeForced(folder.resolve("copy"), "");
          FileChannel.open(folder.resolve("copy"), WRITE).force(true);
        };
    assertThat(outcomes(work)).containsOnly("{copy=2, d.txt=2, m/e/a=1}");
  }

  @Test
  void aChangeThatIsTakenBackOrComesTooLateIsNotOnTheDisk() throws IOException {
    List<Runnable> undos = new ArrayList<>();
    SimulatedDisk disk =
        new SimulatedDisk(InstantSource.system(), (words, undo) -> undos.add(undo));
    writeForced(disk.folder().resolve("a"), "1");
    undos.clear();
    writeForced(disk.folder().resolve("b"), "2");
    undos.forEach(Runnable::run);
    disk.powerOff();
    writeForced(disk.folder().resolve("c"), "3");
    disk.recover(new SplittableRandom(1), loss -> {});
    assertThat(files(disk.folder())).isEqualTo("{a=1}");
  }
}
