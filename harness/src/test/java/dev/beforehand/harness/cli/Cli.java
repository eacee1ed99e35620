package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One call of the command line, and what it printed. */
record Cli(int status, String out, String err) {

  /** Runs in this JVM. */
  static Cli run(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    return new Cli(
        Main.run(words, new PrintWriter(out), new PrintWriter(err)),
        out.toString(),
        err.toString());
  }

  /** Runs in a JVM of its own with this option, and keeps its output in the folder. */
  static Cli fork(Path folder, String option, Object... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(option, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
    Arrays.stream(arguments).forEach(argument -> command.add(argument.toString()));
    Path out = folder.resolve("stdout");
    Path err = folder.resolve("stderr");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Cli(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  /** Standard output, all of which must be JSON, one object a line. */
  List<JsonNode> lines() {
    List<JsonNode> lines = new ArrayList<>();
    for (String line : out.lines().toList()) {
      try {
        lines.add(new ObjectMapper().readTree(line));
      } catch (JsonProcessingException e) {
        throw new AssertionError(out + err, e);
      }
    }
    return lines;
  }

  JsonNode json() {
    assertThat(lines()).as(err).hasSize(1);
    return lines().get(0);
  }
}
