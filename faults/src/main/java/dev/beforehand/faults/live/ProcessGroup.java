package dev.beforehand.faults.live;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A command with the processes that it starts, which are paused and killed together. They cannot
 * outlive this JVM, even if it is killed. Ctrl-C does not reach them, so the JVM never takes their
 * deaths for faults.
 */
public final class ProcessGroup {
  // The shell becomes the command, and interprets none of its words. macOS has no setsid, but
  // perl, whose exec would hand a lone word to a shell if it were not given the program apart.
  private static final String IN_NEW_GROUP =
      "command -v setsid >/dev/null && exec setsid \"$@\"; exec perl -e 'setpgrp; exec {$ARGV[0]} @ARGV or"
          + " die \"$ARGV[0]: $!\\n\"' -- \"$@\"";

  // Sends the group each signal that it reads, and kills it once the pipe from this JVM closes.
  private static final String SIGNALLER =
      "trap '' HUP INT TERM; while read -r signal; do kill -s \"$signal\" -- \"-$0\"; done;"
          + " kill -s KILL -- \"-$0\"";

  private final Process leader;
  private final Process signaller;
  private final Writer signals;
  private final Set<ProcessHandle> descendants = new HashSet<>();

  /**
   * Starts a command, which no shell interprets.
   *
   * @param configure sets its environment, folder or redirections
   * @throws UncheckedIOException if no process can be started
   */
  public ProcessGroup(List<String> command, Consumer<ProcessBuilder> configure) {
    ProcessBuilder builder = inNewGroup(command);
    configure.accept(builder);
    leader = start(builder);
    try {
      signaller =
          start(
              inNewGroup(List.of("/bin/sh", "-c", SIGNALLER, Long.toString(leader.pid())))
                  .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                  .redirectError(ProcessBuilder.Redirect.DISCARD));
    } catch (UncheckedIOException e) {
      leader.destroyForcibly().onExit().join();
      throw e;
    }
    signals = signaller.outputWriter();
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ProcessBuilder inNewGroup(List<String> command) {
    List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", IN_NEW_GROUP, "sh"));
    words.addAll(command);
    return new ProcessBuilder(words);
  }

  /** The process of the command itself. */
  public Process leader() {
    return leader;
  }

  /** Stops them all with SIGSTOP, until {@link #resume}. */
  public void pause() {
    signal("STOP");
  }

  public void resume() {
    signal("CONT");
  }

  /** Notes the command's descendants, so that those which leave its group are killed too. */
  public synchronized void noteDescendants() {
    if (leader.isAlive()) {
      leader.descendants().forEach(descendants::add);
    }
  }

  /** Kills them all, and waits until the command is gone. Any thread may call it, at any time. */
  public synchronized void kill() {
    noteDescendants();
    leader.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    try {
      signals.close();
    } catch (IOException e) {
      // The signaller was killed from outside. All that is known of the group is dead already.
    }
    signaller.onExit().join();
    leader.onExit().join();
  }

  private synchronized void signal(String name) {
    try {
      signals.write(name + "\n");
      signals.flush();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot send SIG" + name + " to " + leader.pid(), e);
    }
  }
}
