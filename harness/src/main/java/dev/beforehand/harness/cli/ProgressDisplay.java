package dev.beforehand.harness.cli;

import dev.beforehand.reports.TextReport;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, shown only to a person at a terminal. */
final class ProgressDisplay implements AutoCloseable {
  private final @Nullable ProgressBar bar;

  /** A bar for {@code total} steps, or for an unknown number if that is negative. */
  ProgressDisplay(CommandOutput output, String task, long total) {
    bar =
        output.json || !atTerminal()
            ? null
            : new ProgressBarBuilder()
                .setTaskName(TextReport.safe(task))
                .setInitialMax(total)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(100)
                .clearDisplayOnFinish()
                .build();
  }

  // Java 22 to 24 give a console even for a pipe. There the bar only adds lines to standard error.
  @SuppressWarnings("SystemConsoleNull")
  private static boolean atTerminal() {
    return System.console() != null;
  }

  void stepTo(long done) {
    if (bar != null) {
      bar.stepTo(done);
    }
  }

  /** Shows a few words beside the bar. */
  void say(String words) {
    if (bar != null) {
      bar.setExtraMessage(TextReport.safe(words));
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
