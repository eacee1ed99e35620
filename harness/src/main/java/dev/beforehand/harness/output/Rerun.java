package dev.beforehand.harness.output;

import dev.beforehand.harness.load.ClockUnderTest;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.histories.util.PlainValues;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How to run or judge something again. A page may be read in a folder that has moved, as from a CI
 * job to a laptop, so its command names the files beside it and no launcher.
 *
 * @param here the command for the terminal that it is printed in
 * @param onPage the command for a page
 * @param note where to run that one
 */
record Rerun(String here, String onPage, String note) {
  private static final String BESIDE_THE_PAGE =
      "Run it in this page's folder, with beforehand on the PATH or its path in place of that word.";

  /** Runs a saved failure of this protocol again. */
  static Rerun replay(ProtocolUnderTest subject, Path file) {
    return replay(subject.loadable(), subject.classpath(), "Beforehand.test(...)", file);
  }

  /** Runs a saved failure of this clock again. */
  static Rerun replay(ClockUnderTest clock, Path file) {
    String experiment =
        clock.subject().isGenerator() ? "ClockExperiment.ofIds(...)" : "ClockExperiment.of(...)";
    return replay(clock.loadable(), clock.classpath(), experiment, file);
  }

  private static Rerun replay(boolean loadable, List<Path> entries, String experiment, Path file) {
    if (!loadable) {
      return new Rerun(
          inJava(experiment, file),
          inJava(experiment, file.getFileName()),
          "Put it in a test, with the path of this page's folder before the file's name.");
    }
    String classpath =
        entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    return of("replay", file, classpath.isEmpty() ? List.of() : List.of("--classpath", classpath));
  }

  /** Judges a history that is beside the page. */
  static Rerun check(Path history) {
    return of("check", history, List.of());
  }

  /** The user's own command, on files that are not beside the page. */
  static Rerun asTyped(String command, boolean piped) {
    return new Rerun(
        command,
        command,
        "Run it in "
            + Path.of("").toAbsolutePath()
            + (piped ? ", with the same input in place of the pipe." : "."));
  }

  static Rerun of(String command, Path file, List<String> options) {
    return new Rerun(
        ShellCommands.beforehand(words(command, file, options)),
        ShellCommands.withoutLauncher(words(command, file.getFileName(), options)),
        BESIDE_THE_PAGE
            + (options.contains("--classpath")
                ? " If your classes have moved, change --classpath."
                : ""));
  }

  private static List<String> words(String command, Path file, List<String> options) {
    return Stream.concat(Stream.of(command, ShellCommands.argument(file)), options.stream())
        .toList();
  }

  private static String inJava(String experiment, Path file) {
    return experiment + ".replay(Path.of(" + PlainValues.json(file.toString()) + "))";
  }
}
