package dev.beforehand.faults.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Starts processes that cannot outlive this JVM, even if it is killed or they are stopped. */
public final class ChildProcesses {
  // The shell becomes the command. Its child waits for the pipe from this JVM to close. Ctrl-C
  // reaches this JVM alone, which must not take its children's deaths for faults.
  private static final String SCRIPT =
      "trap '' INT; exec 3<&0; (trap '' HUP TERM; read -r _ <&3; kill -9 $$) >/dev/null 2>&1 &"
          + " exec \"$@\" </dev/null 3<&-";

  private ChildProcesses() {}

  /** A builder whose process is the command itself. Leave its standard input alone. */
  public static ProcessBuilder command(List<String> command) {
    List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "sh"));
    words.addAll(command);
    return new ProcessBuilder(words);
  }

  public static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kills a process and waits until it is gone, also on a thread that was interrupted. */
  public static void kill(Process process) {
    process.destroyForcibly().onExit().join();
  }
}
