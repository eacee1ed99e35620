package dev.beforehand.threads.disk;

import static dev.beforehand.threads.disk.DiskFileSystem.unwrap;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.Iterators;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Has Jimfs carry out each operation, and records those that change the disk. */
final class DiskProvider extends FileSystemProvider {
  private final SimulatedDisk disk;
  private final DiskFileSystem view;
  private final FileSystemProvider inner;

  DiskProvider(SimulatedDisk disk, DiskFileSystem view) {
    this.disk = disk;
    this.view = view;
    this.inner = disk.files.provider();
  }

  private static String name(Path path) {
    return unwrap(path).toAbsolutePath().normalize().toString();
  }

  private static Object key(Path path) throws IOException {
    return Files.readAttributes(unwrap(path), BasicFileAttributes.class).fileKey();
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    Path file = unwrap(path);
    String name = name(path);
    if (Files.isDirectory(file) && !options.contains(WRITE) && !options.contains(APPEND)) {
      return new DiskChannel(disk, emptyChannel(), name, name, false, false);
    }
    long sizeBefore = Files.exists(file) ? Files.size(file) : -1;
    FileChannel channel = inner.newFileChannel(file, options, attributes);
    Object key = key(path);
    if (sizeBefore < 0) {
      disk.record("created " + name, new DiskJournal.Create(name, key));
    } else if (channel.size() < sizeBefore) {
      disk.record("truncated " + name, new DiskJournal.Truncate(key, 0));
    }
    if (options.contains(DELETE_ON_CLOSE)) {
      delete(path);
    }
    boolean forcesEachWrite = options.contains(SYNC) || options.contains(DSYNC);
    return new DiskChannel(disk, channel, name, key, options.contains(APPEND), forcesEachWrite);
  }

  /** Programs open a directory to force it, which Jimfs does not allow. */
  private FileChannel emptyChannel() throws IOException {
    Path scratch = disk.files.getPath("/.directory");
    FileChannel channel = inner.newFileChannel(scratch, Set.of(CREATE, WRITE));
    inner.delete(scratch);
    return channel;
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options, attributes);
  }

  @Override
  public void createDirectory(Path path, FileAttribute<?>... attributes) throws IOException {
    inner.createDirectory(unwrap(path), attributes);
    disk.record("created " + name(path), new DiskJournal.Create(name(path), null));
  }

  @Override
  public void delete(Path path) throws IOException {
    inner.delete(unwrap(path));
    disk.record("deleted " + name(path), new DiskJournal.Delete(name(path)));
  }

  @Override
  public void move(Path from, Path to, CopyOption... options) throws IOException {
    Set<CopyOption> all = new HashSet<>(List.of(options));
    if (all.contains(StandardCopyOption.ATOMIC_MOVE)) {
      // On Unix this is a rename, which replaces its target.
      all.add(StandardCopyOption.REPLACE_EXISTING);
    }
    inner.move(unwrap(from), unwrap(to), all.toArray(CopyOption[]::new));
    disk.record("moved " + name(from), new DiskJournal.Move(name(from), name(to)));
  }

  @Override
  public void copy(Path from, Path to, CopyOption... options) throws IOException {
    if (name(from).equals(name(to))) {
      return;
    }
    inner.copy(unwrap(from), unwrap(to), options);
    Object key = Files.isDirectory(to) ? null : key(to);
    disk.record("created " + name(to), new DiskJournal.Create(name(to), key));
    if (key != null && Files.size(to) > 0) {
      disk.record("wrote to " + name(to), new DiskJournal.Write(key, 0, Files.readAllBytes(to)));
    }
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path directory, DirectoryStream.Filter<? super Path> filter) throws IOException {
    DirectoryStream<Path> entries =
        inner.newDirectoryStream(unwrap(directory), entry -> filter.accept(view.wrap(entry)));
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return Iterators.transform(entries.iterator(), view::wrap);
      }

      @Override
      public void close() throws IOException {
        entries.close();
      }
    };
  }

  @Override
  public String getScheme() {
    return inner.getScheme();
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
    throw new UnsupportedOperationException("a process has one simulated disk");
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    return view;
  }

  @Override
  public Path getPath(URI uri) {
    return view.getPath(uri.getPath());
  }

  @Override
  public boolean isSameFile(Path one, Path other) throws IOException {
    return inner.isSameFile(unwrap(one), unwrap(other));
  }

  @Override
  public boolean isHidden(Path path) throws IOException {
    return inner.isHidden(unwrap(path));
  }

  @Override
  public FileStore getFileStore(Path path) throws IOException {
    return inner.getFileStore(unwrap(path));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    inner.checkAccess(unwrap(path), modes);
  }

  @Override
  public <V extends FileAttributeView> V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return inner.getFileAttributeView(unwrap(path), type, options);
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    return inner.readAttributes(unwrap(path), type, options);
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    return inner.readAttributes(unwrap(path), names, options);
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options)
      throws IOException {
    inner.setAttribute(unwrap(path), name, value, options);
  }
}
