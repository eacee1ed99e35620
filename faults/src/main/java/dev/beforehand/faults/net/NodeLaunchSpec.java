package dev.beforehand.faults.net;

import dev.beforehand.impl.step.StepFunction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * How to launch a node's JVM. Its main class must call {@code NodeServer.serve}.
 *
 * @param function the protocol that it serves, as the harness has it
 * @param loader where the harness finds the protocol's messages
 */
public record NodeLaunchSpec(
    StepFunction function,
    ClassLoader loader,
    List<Path> classpath,
    String mainClass,
    List<String> arguments) {

  /** What follows {@code java}, with the class path in the environment. Start-up counts most. */
  public List<String> javaArguments() {
    List<String> words =
        new ArrayList<>(
            List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", mainClass));
    words.addAll(arguments);
    return words;
  }
}
