package dev.beforehand.harness.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the jars and folders that a class needs, by following the names in class files. A replay
 * command needs the library behind an adapter, but not all of a test's class path.
 */
final class LibraryFinder {
  // A text in the constant pool that may name a class: its tag, its length and its letters.
  private static final Pattern NAME =
      Pattern.compile("(?s)\\x01\\x00.((?:[\\w$]+/)*[A-Z][\\w$]*)(?![\\w$/])");
  private static final Pattern PROVIDED = Pattern.compile("java/|dev/beforehand/(?!examples/)");

  private static final ClassValue<List<Path>> FOUND =
      new ClassValue<>() {
        @Override
        protected List<Path> computeValue(Class<?> type) {
          return search(type);
        }
      };

  private LibraryFinder() {}

  /** Where the class comes from, and all that it refers to but for Java and Beforehand. */
  static List<Path> neededBy(Class<?> type) {
    return FOUND.get(type);
  }

  private static List<Path> search(Class<?> type) {
    Set<Path> entries = new LinkedHashSet<>();
    Set<String> seen = new HashSet<>();
    Queue<String> names = new ArrayDeque<>(List.of(type.getName().replace('.', '/')));
    while (!names.isEmpty()) {
      String name = names.remove();
      URL file = type.getClassLoader().getResource(name + ".class");
      if (file != null && file.toString().matches("(jar:)?file:.*")) {
        entries.add(entryOf(file, name));
        NAME.matcher(read(file))
            .results()
            .map(match -> match.group(1))
            .filter(other -> !PROVIDED.matcher(other).lookingAt() && seen.add(other))
            .forEach(names::add);
      }
    }
    return List.copyOf(entries);
  }

  private static Path entryOf(URL file, String name) {
    if (file.getProtocol().equals("jar")) {
      return Path.of(URI.create(file.getPath().substring(0, file.getPath().lastIndexOf("!/"))));
    }
    String upToTheRoot = "./" + "../".repeat(name.split("/", -1).length - 1);
    return Path.of(URI.create(file.toString()).resolve(upToTheRoot));
  }

  private static String read(URL file) {
    try (InputStream in = file.openStream()) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
