package dev.beforehand.harness.load;

import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Clock;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the jars and folders that classes come from, and the classes in them. */
public final class ClasspathSearch {
  private ClasspathSearch() {}

  /** All that this JVM loads classes from, in the order in which it looks, and then these. */
  public static List<Path> ofThisJvm(ClassLoader loader, List<Path> more) {
    Stream<Path> own =
        Stream.of("jdk.module.path", "java.class.path")
            .map(property -> System.getProperty(property, ""))
            .flatMap(Pattern.compile(File.pathSeparator)::splitAsStream)
            .filter(entry -> !entry.isEmpty())
            .map(Path::of);
    return Stream.of(own, addedBy(loader), more.stream())
        .flatMap(entries -> entries)
        .map(entry -> entry.toAbsolutePath().normalize())
        .filter(Files::exists)
        .distinct()
        .toList();
  }

  /** Some test launchers keep the test's class path in a loader of their own. */
  private static Stream<Path> addedBy(@Nullable ClassLoader loader) {
    if (loader == null) {
      return Stream.empty();
    }
    URL[] urls = loader instanceof URLClassLoader known ? known.getURLs() : new URL[0];
    return Stream.concat(addedBy(loader.getParent()), files(Stream.of(urls)));
  }

  /** The jar or folder that a class came from, if it came from one. */
  static List<Path> homeOf(Class<?> type) {
    return files(
            Stream.ofNullable(type.getProtectionDomain().getCodeSource())
                .map(CodeSource::getLocation))
        .toList();
  }

  /**
   * The class path of an adapter, where any entry may hold the library behind it. Ours is left out,
   * since the command line refuses a second version of its clocks.
   */
  static List<Path> ofAdapter(Class<?> adapter, List<Path> homes) {
    List<Path> all = new ArrayList<>(ofThisJvm(adapter.getClassLoader(), homes));
    all.removeAll(homeOf(Clock.class));
    return all;
  }

  private static Stream<Path> files(Stream<URL> urls) {
    return urls.filter(url -> url.getProtocol().equals("file"))
        .map(url -> Path.of(URI.create(url.toString())));
  }

  /**
   * The full names of the classes with this simple name, if it begins with a capital as theirs do.
   */
  static Set<String> classesCalled(String name, List<Path> classpath) {
    Set<String> found = new TreeSet<>();
    for (Path entry : name.matches("\\p{Lu}[^./]*") ? classpath : List.<Path>of()) {
      try (FileSystem jar = Files.isDirectory(entry) ? null : FileSystems.newFileSystem(entry)) {
        found.addAll(classesCalled(name, jar == null ? entry.toRealPath() : jar.getPath("/")));
      } catch (IOException e) {
        throw new InputException(entry.toString(), e);
      } catch (UncheckedIOException | ProviderNotFoundException e) {
        throw new InputException(
            "cannot look for " + name + " in " + entry + "; give its full name");
      }
    }
    return found;
  }

  private static List<String> classesCalled(String name, Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .map(file -> root.relativize(file).toString())
          .filter(
              file -> file.endsWith("/" + name + ".class") || file.endsWith("$" + name + ".class"))
          .map(file -> file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
          .filter(fullName -> !fullName.startsWith("META-INF"))
          .toList();
    }
  }
}
