package dev.beforehand.harness.cli.options;

import dev.beforehand.harness.load.ClasspathSearch;
import dev.beforehand.harness.load.UserClassLoader;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says where users' classes are. */
public final class ClasspathOption {
  @Option(
      names = "--classpath",
      paramLabel = "PATH",
      description =
          "Jars and folders with your own classes, joined as for java -cp; 'lib/*' is all jars in lib.")
  private List<String> entries = new ArrayList<>();

  private @Nullable UserClassLoader classes;

  public UserClassLoader classes() {
    if (classes == null) {
      classes =
          new UserClassLoader(
              entries.stream()
                  .flatMap(Pattern.compile(File.pathSeparator)::splitAsStream)
                  .filter(entry -> !entry.isEmpty())
                  .flatMap(entry -> ClasspathSearch.expand(entry).stream())
                  .toList());
    }
    return classes;
  }
}
