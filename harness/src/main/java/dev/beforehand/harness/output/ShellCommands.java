package dev.beforehand.harness.output;

import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.histories.util.PlainValues;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Command lines for people to paste into a shell. */
public final class ShellCommands {
  private ShellCommands() {}

  /** The command with these arguments, each quoted where a shell would act on it. */
  public static String beforehand(List<String> arguments) {
    // The launcher says how it was called.
    return Stream.concat(
            Stream.of(System.getProperty("beforehand.command", "beforehand")), arguments.stream())
        .map(ShellCommands::quote)
        .collect(Collectors.joining(" "));
  }

  /** How to judge a saved history again. */
  static String check(Path history) {
    return beforehand(List.of("check", argument(history)));
  }

  /** How to run a saved failure of this protocol again. */
  static String replay(ProtocolUnderTest subject, Path file) {
    if (!subject.loadable()) {
      return "Beforehand.test(...).replay(Path.of(" + PlainValues.json(file.toString()) + "))";
    }
    List<String> arguments = new ArrayList<>(List.of("replay", argument(file)));
    if (!subject.classpath().isEmpty()) {
      arguments.add("--classpath");
      arguments.add(
          subject.classpath().stream()
              .map(Path::toString)
              .collect(Collectors.joining(File.pathSeparator)));
    }
    return beforehand(arguments);
  }

  /** A path that cannot be taken for an option. */
  public static String argument(Path file) {
    return file.toString().startsWith("-") ? "./" + file : file.toString();
  }

  private static String quote(String word) {
    return word.matches("[\\w./:,=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
