package dev.beforehand.harness.cli.options;

import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.output.FileNames;
import dev.beforehand.histories.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
                  .flatMap(entry -> expand(entry).stream())
                  .toList());
    }
    return classes;
  }

  /**
   * What an entry stands for, as with {@code java -cp}: itself, or for {@code lib/*} the jars
   * there.
   */
  private static List<Path> expand(String entry) {
    if (!entry.equals("*") && !entry.endsWith("/*")) {
      return List.of(FileNames.parse(entry));
    }
    try (Stream<Path> files = Files.list(FileNames.parse(entry.substring(0, entry.length() - 1)))) {
      return files
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new InputException(entry + " on the class path", e);
    }
  }
}
