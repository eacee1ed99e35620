package dev.beforehand.faults.services.session;

import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Tells the libraries under test, with their versions, from classes that an adapter uses. */
public final class LibraryNames {
  private static final Pattern JAR = Pattern.compile("([\\w.+-]+)\\.jar!$");

  private LibraryNames() {}

  /** The names of the jars that have these classes, without Beforehand's. */
  public static List<String> of(List<String> classNames) {
    List<String> names = new ArrayList<>();
    ClassLoader loader =
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), LibraryNames.class.getClassLoader());
    for (String name : classNames) {
      URL file = loader.getResource(name.replace('.', '/') + ".class");
      if (file != null && !name.startsWith("dev.beforehand.")) {
        String path = file.getPath();
        JAR.matcher(path.substring(0, path.lastIndexOf('!') + 1))
            .results()
            .forEach(jar -> names.add(jar.group(1)));
      }
    }
    return names.stream().distinct().toList();
  }
}
