package dev.beforehand.faults.services.session;

import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Tells the libraries under test, with their versions, from the stack of a call. */
public final class LibraryNames {
  private static final Pattern JAR = Pattern.compile("([\\w.+-]+)\\.jar!$");

  private LibraryNames() {}

  /** The names of the jars, from the adapter down to the driver, without Beforehand's. */
  public static List<String> of(List<StackTraceElement> stack) {
    List<String> names = new ArrayList<>();
    ClassLoader loader =
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), LibraryNames.class.getClassLoader());
    for (StackTraceElement frame : stack) {
      URL file = loader.getResource(frame.getClassName().replace('.', '/') + ".class");
      if (file != null && !frame.getClassName().startsWith("dev.beforehand.")) {
        String path = file.getPath();
        JAR.matcher(path.substring(0, path.lastIndexOf('!') + 1))
            .results()
            .forEach(jar -> names.add(0, jar.group(1)));
      }
    }
    return names.stream().distinct().toList();
  }
}
