package dev.beforehand.harness.progress;

import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.io.PrintStream;
import java.util.function.LongFunction;

/**
 * Prints a task's progress. On a terminal it rewrites one line. Elsewhere, as in the log of a CI
 * job, it adds a line now and then, and none for a task that is soon done.
 */
final class ProgressPrinter {
  private static final long TICK_MILLIS = 250;
  private static final long FIRST_LOG_NANOS = 15 * Durations.SECOND;
  private static final long MAX_LOG_GAP_NANOS = 60 * Durations.SECOND;
  // A line that wraps could not be rewritten.
  private static final int COLUMNS = 79;

  private final PrintStream out;
  private final boolean terminal;
  private final LongFunction<String> text;
  private long nextLog = FIRST_LOG_NANOS;
  private int shown;
  private boolean stopped;

  /** A printer of the text for each number of nanoseconds that have passed. */
  ProgressPrinter(PrintStream out, boolean terminal, LongFunction<String> text) {
    this.out = out;
    this.terminal = terminal;
    this.text = text;
  }

  // Java 22 to 24 give a console even for a pipe. There the line only adds to standard error.
  @SuppressWarnings("SystemConsoleNull")
  static ProgressPrinter start(LongFunction<String> text) {
    ProgressPrinter printer = new ProgressPrinter(System.err, System.console() != null, text);
    DaemonThreads.named("progress").newThread(printer::tickUntilStopped).start();
    return printer;
  }

  private synchronized void tickUntilStopped() {
    long start = System.nanoTime();
    try {
      while (!stopped) {
        wait(TICK_MILLIS);
        if (!stopped) {
          tick(System.nanoTime() - start);
        }
      }
    } catch (InterruptedException | OutOfMemoryError e) {
      // The task itself reports a full heap, and can do without its line.
    }
  }

  synchronized void tick(long elapsed) {
    if (terminal) {
      String line = text.apply(elapsed);
      // The figures are at the end.
      rewrite(line.length() > COLUMNS ? "..." + line.substring(line.length() - COLUMNS + 3) : line);
    } else if (elapsed >= nextLog) {
      out.println("beforehand: " + text.apply(elapsed));
      nextLog = elapsed + Math.min(elapsed, MAX_LOG_GAP_NANOS);
    }
  }

  synchronized void erase() {
    if (shown > 0) {
      rewrite("");
    }
  }

  private void rewrite(String line) {
    out.print(line + " ".repeat(Math.max(0, shown - line.length())) + "\r");
    out.flush();
    shown = line.length();
  }

  synchronized void stop() {
    stopped = true;
    notifyAll();
    erase();
  }
}
