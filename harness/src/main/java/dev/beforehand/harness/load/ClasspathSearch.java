package dev.beforehand.harness.load;

import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Looks through the jars and folders of a class path by the names of their files. */
final class ClasspathSearch {
  private ClasspathSearch() {}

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
