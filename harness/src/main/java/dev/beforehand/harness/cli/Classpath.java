package dev.beforehand.harness.cli;

import dev.beforehand.harness.UserClasses;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says where users' classes are. */
final class Classpath {
  @Option(
      names = "--classpath",
      paramLabel = "PATH",
      description = "Jars and folders with your own classes, joined as for java -cp.")
  private List<String> entries = new ArrayList<>();

  private @Nullable UserClasses classes;

  UserClasses classes() {
    if (classes == null) {
      classes =
          new UserClasses(
              entries.stream()
                  .flatMap(Pattern.compile(File.pathSeparator)::splitAsStream)
                  .filter(entry -> !entry.isEmpty())
                  .map(Path::of)
                  .toList());
    }
    return classes;
  }
}
