package dev.beforehand.spark;

import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds this machine's copies of {@code --jars}, which stand in for {@code --classpath}. */
final class UserJars {
  private UserJars() {}

  /** The jars that Spark added to this thread's class loader, but for Beforehand's own. */
  static List<Path> find() {
    if (!(Thread.currentThread().getContextClassLoader() instanceof URLClassLoader loader)) {
      return List.of();
    }
    Path own = path(UserJars.class.getProtectionDomain().getCodeSource().getLocation());
    return Stream.of(loader.getURLs())
        .map(UserJars::path)
        .filter(jar -> !jar.endsWith(own.getFileName()))
        .toList();
  }

  private static Path path(URL file) {
    try {
      return Path.of(file.toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
