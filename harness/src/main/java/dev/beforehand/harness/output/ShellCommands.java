package dev.beforehand.harness.output;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Command lines for people to paste into a shell. */
public final class ShellCommands {
  private ShellCommands() {}

  /** The command with these arguments, each quoted where a shell would act on it. */
  public static String beforehand(List<String> arguments) {
    // The launcher says how it was called.
    return line(System.getProperty("beforehand.command", "beforehand"), arguments);
  }

  /** The same, for a reader who has Beforehand somewhere else. */
  static String withoutLauncher(List<String> arguments) {
    return line("beforehand", arguments);
  }

  private static String line(String program, List<String> arguments) {
    return Stream.concat(Stream.of(program), arguments.stream())
        .map(ShellCommands::quote)
        .collect(Collectors.joining(" "));
  }

  /** A path that cannot be taken for an option. */
  public static String argument(Path file) {
    return file.toString().startsWith("-") ? "./" + file : file.toString();
  }

  private static String quote(String word) {
    return word.matches("[\\w./:,=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
