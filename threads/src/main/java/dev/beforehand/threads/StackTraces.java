package dev.beforehand.threads;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Stack traces without the simulator's own frames, which are the same wherever a run is made. */
public final class StackTraces {
  private static final int MAX_CAUSES = 8;
  private static final List<String> OWN_FRAMES =
      List.of(
          "dev.beforehand.impl.nodes.",
          "dev.beforehand.impl.step.",
          "dev.beforehand.threads.SimulatedJvm",
          "dev.beforehand.threads.disk.",
          "dev.beforehand.threads.runtime.",
          "jdk.internal.reflect.",
          "jdk.proxy");

  private StackTraces() {}

  /** The exception and then its causes. */
  public static List<Throwable> chain(Throwable thrown) {
    return Stream.iterate(thrown, any -> any != null, Throwable::getCause)
        .limit(MAX_CAUSES)
        .distinct()
        .toList();
  }

  /** The frames above the simulator's call of the user's code. */
  public static Stream<StackTraceElement> frames(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .takeWhile(frame -> !frame.getClassName().equals("dev.beforehand.impl.step.StepFunction"))
        .filter(frame -> OWN_FRAMES.stream().noneMatch(frame.getClassName()::startsWith));
  }

  /** The exception and its causes, as Java prints them. */
  public static List<String> lines(Throwable thrown) {
    List<String> lines = new ArrayList<>();
    for (Throwable one : chain(thrown)) {
      lines.add((lines.isEmpty() ? "" : "Caused by: ") + one);
      frames(one).forEach(frame -> lines.add("  at " + text(frame)));
    }
    return lines;
  }

  private static String text(StackTraceElement frame) {
    return new StackTraceElement(
            frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
        .toString();
  }
}
