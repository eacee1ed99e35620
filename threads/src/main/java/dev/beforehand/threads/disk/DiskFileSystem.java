package dev.beforehand.threads.disk;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Jimfs, with paths that lead {@link java.nio.file.Files} to a {@link DiskProvider}. */
final class DiskFileSystem extends FileSystem {
  private final FileSystem inner;
  private final DiskProvider provider;

  DiskFileSystem(SimulatedDisk disk) {
    this.inner = disk.files;
    this.provider = new DiskProvider(disk, this);
  }

  Path wrap(Path path) {
    ClassLoader loader = DiskFileSystem.class.getClassLoader();
    return (Path) Proxy.newProxyInstance(loader, new Class<?>[] {Path.class}, new Wrapper(path));
  }

  static Path unwrap(Path path) {
    return Proxy.isProxyClass(path.getClass())
            && Proxy.getInvocationHandler(path) instanceof Wrapper wrapper
        ? wrapper.path
        : path;
  }

  private final class Wrapper implements InvocationHandler {
    final Path path;

    Wrapper(Path path) {
      this.path = path;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws Throwable {
      if (method.getName().equals("getFileSystem")) {
        return DiskFileSystem.this;
      } else if (method.getName().equals("toFile")) {
        throw new UnsupportedOperationException(
            "the simulated disk has no java.io.File; use java.nio.file, or Store.keep");
      }
      Object[] unwrapped = arguments == null ? new Object[0] : arguments.clone();
      Arrays.setAll(unwrapped, i -> unwrapped[i] instanceof Path any ? unwrap(any) : unwrapped[i]);
      try {
        Object result = method.invoke(path, unwrapped);
        if (result instanceof Iterator<?> names) {
          return Iterators.transform(names, name -> wrap((Path) name));
        }
        return result instanceof Path other ? wrap(other) : result;
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
    }
  }

  @Override
  public FileSystemProvider provider() {
    return provider;
  }

  @Override
  public Path getPath(String first, String... more) {
    return wrap(inner.getPath(first, more));
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return Iterables.transform(inner.getRootDirectories(), this::wrap);
  }

  @Override
  public PathMatcher getPathMatcher(String pattern) {
    return inner.getPathMatcher(pattern);
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException("the simulated disk cannot be watched");
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException("the simulated disk cannot be closed");
  }

  @Override
  public boolean isOpen() {
    return inner.isOpen();
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public String getSeparator() {
    return inner.getSeparator();
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return inner.getFileStores();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return inner.supportedFileAttributeViews();
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    return inner.getUserPrincipalLookupService();
  }
}
