package dev.beforehand.harness.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The commands of the nodes that the tests run. A test that asks for one needs python3. */
public final class PythonNodes {
  private static final Path MUTEX =
      Path.of(System.getProperty("beforehand.root"), "examples/python/lamport_mutex.py");
  private static final Path BROADCAST = MUTEX.resolveSibling("broadcast.py");
  private static final Path KEY_VALUE = Path.of("src/test/resources/nodes/key_value.py");
  private static final Optional<String> PYTHON = interpreter();

  private PythonNodes() {}

  /** The interpreter itself, since a version manager's wrapper is slow to start. */
  private static Optional<String> interpreter() {
    try {
      return new ProcessBuilder("python3", "-c", "import sys; print(sys.executable)")
          .start()
          .inputReader()
          .lines()
          .findFirst();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static String command(Path script) {
    assumeTrue(PYTHON.isPresent(), "python3 is not on the PATH");
    return "'" + PYTHON.orElseThrow() + "' -S '" + script + "'";
  }

  /** The command of a node among the tests' resources. */
  public static String script(String name) {
    return command(Path.of("src/test/resources/nodes", name));
  }

  static String mutex() {
    return command(MUTEX);
  }

  /** The mutex with one piece of its text replaced. */
  static String mutex(Path folder, String piece, String replacement) throws IOException {
    return mutant(MUTEX, folder, piece, replacement);
  }

  static String broadcast() {
    return command(BROADCAST);
  }

  static String broadcast(Path folder, String piece, String replacement) throws IOException {
    return mutant(BROADCAST, folder, piece, replacement);
  }

  private static String mutant(Path script, Path folder, String piece, String replacement)
      throws IOException {
    String text = Files.readString(script);
    assertThat(text).containsOnlyOnce(piece);
    return command(
        Files.writeString(folder.resolve("mutant.py"), text.replace(piece, replacement)));
  }

  static String keyValue(String mode) {
    return command(KEY_VALUE) + " " + mode;
  }

  static String keyValue(Path folder, String piece, String replacement) throws IOException {
    return mutant(KEY_VALUE, folder, piece, replacement);
  }

  static List<String> swap() {
    return CommandWords.split(command(Path.of("src/test/resources/nodes/swap.py")));
  }

  static String leasedLock(double honoured) {
    return command(Path.of("src/test/resources/nodes/leased_lock.py")) + " " + honoured;
  }

  /** The running processes that have this text among their arguments. */
  static Stream<ProcessHandle> running(String text) {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains(text));
  }
}
