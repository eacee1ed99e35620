package dev.beforehand.faults.docker;

import com.github.dockerjava.api.model.AccessMode;
import com.github.dockerjava.api.model.Volume;
import com.github.dockerjava.api.model.VolumesFrom;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.testcontainers.containers.GenericContainer;

/**
 * The nodes' class path, in a volume that they share, so that it is copied to the engine only once.
 * The volume is removed with the last container that has it.
 *
 * @param owner the container that declares the volume
 * @param entries the jars and folders, whose copies are named by their numbers
 */
record ClasspathVolume(String owner, List<Path> entries) {
  private static final String FOLDER = "/beforehand";

  private static final int BLOCK_BYTES = 1 << 16;

  /** Gives a container that has not started an empty volume, which makes it the owner. */
  static void declareIn(GenericContainer<?> container) {
    container.withCreateContainerCmdModifier(create -> create.withVolumes(new Volume(FOLDER)));
  }

  /** Copies the entries by way of a file, since Testcontainers' own copy has a pipe of 1 KB. */
  void fill(DockerEngine engine) {
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("beforehand-", ".tar"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      var archive = new TarArchiveOutputStream(Channels.newOutputStream(file), BLOCK_BYTES);
      archive.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);

      for (int i = 0; i < entries.size(); i++) {
        add(entries.get(i), Integer.toString(i), archive);
      }
      archive.finish();

      engine.extract(Channels.newInputStream(file.position(0)), owner, FOLDER);
    } catch (IOException e) {
      throw new InputException("the archive of the class path", e);
    }
  }

  /** Adds a file or a folder under this name, for any user to read. */
  private static void add(Path path, String name, TarArchiveOutputStream archive)
      throws IOException {
    if (Files.isRegularFile(path)) {
      TarArchiveEntry entry = new TarArchiveEntry(name);
      entry.setSize(Files.size(path));
      archive.putArchiveEntry(entry);
      Files.copy(path, archive);
      archive.closeArchiveEntry();
    } else if (Files.isDirectory(path)) {
      archive.putArchiveEntry(new TarArchiveEntry(name + "/"));
      archive.closeArchiveEntry();
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          add(child, name + "/" + child.getFileName(), archive);
        }
      }
    }
  }

  /** Makes it the class path of a container that has not started. */
  void mountIn(GenericContainer<?> container) {
    container.withCreateContainerCmdModifier(
        create ->
            Objects.requireNonNull(create.getHostConfig())
                .withVolumesFrom(new VolumesFrom(owner, AccessMode.ro)));
    container.withEnv(
        "CLASSPATH",
        IntStream.range(0, entries.size())
            .mapToObj(i -> FOLDER + "/" + i)
            .collect(Collectors.joining(":")));
  }
}
