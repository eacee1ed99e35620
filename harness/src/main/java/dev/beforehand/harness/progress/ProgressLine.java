package dev.beforehand.harness.progress;

import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.TextReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A task whose progress is shown on standard error until it is closed. A task that is opened within
 * another, on the same thread, is shown in that one's line. Any thread may update it.
 */
public final class ProgressLine implements AutoCloseable {
  /** As a total: it is not known. */
  public static final long UNKNOWN = -1;

  private static final ThreadLocal<@Nullable ProgressLine> INNERMOST = new ThreadLocal<>();

  private final long start = System.nanoTime();
  private final String unit;
  private final long total;
  private final @Nullable Duration limit;
  private final AtomicLong done = new AtomicLong();
  private final @Nullable ProgressLine outer = INNERMOST.get();
  private final @Nullable ProgressPrinter printer;
  private volatile @Nullable ProgressLine inner;
  private volatile String words;

  private ProgressLine(String words, String unit, long total, @Nullable Duration limit) {
    this.words = words;
    this.unit = unit;
    this.total = total;
    this.limit = limit;
    INNERMOST.set(this);
    if (outer != null) {
      outer.inner = this;
    }
    this.printer = outer == null ? ProgressPrinter.start(this::text) : null;
  }

  /** Does a task that counts nothing, and shows these words meanwhile. */
  public static <T> T during(String words, Supplier<T> task) {
    ProgressLine line = open(words);
    try {
      return task.get();
    } finally {
      line.close();
    }
  }

  /** Opens a task that counts nothing. */
  public static ProgressLine open(String words) {
    return new ProgressLine(words, "", UNKNOWN, null);
  }

  /**
   * Opens a task that counts something, and ends at its total or else at its limit of time.
   *
   * @param unit what it counts, such as "run"
   */
  public static ProgressLine counting(String unit, long total, @Nullable Duration limit) {
    return new ProgressLine("", unit, total, limit);
  }

  /** Takes this thread's line off the terminal for a moment, to make room for other output. */
  public static void erase() {
    for (ProgressLine line = INNERMOST.get(); line != null; line = line.outer) {
      if (line.printer != null) {
        line.printer.erase();
      }
    }
  }

  public void add(long count) {
    done.addAndGet(count);
  }

  public void say(String newWords) {
    words = newWords;
  }

  /** The line after so many nanoseconds of this task. Only the innermost task tells the time. */
  String text(long elapsed) {
    ProgressLine within = inner;
    List<String> parts = new ArrayList<>();
    if (!words.isEmpty()) {
      parts.add(TextReport.safe(words));
    }
    long count = done.get();
    if (!unit.isEmpty()) {
      parts.add(
          total == UNKNOWN
              ? TextFormat.count(count, unit)
              : TextFormat.number(count) + " of " + TextFormat.count(total, unit));
    }
    if (within != null) {
      return String.join(", ", parts) + ": " + within.text(elapsed - (within.start - start));
    }
    double left = limit == null ? Double.MAX_VALUE : (double) (limit.toNanos() - elapsed);
    if (count > 0 && elapsed > 0) {
      parts.add(rate(count * (double) Durations.SECOND / (double) elapsed));
      if (total != UNKNOWN) {
        left = Math.min(left, (double) (total - count) * (double) elapsed / (double) count);
      }
    }
    parts.add(
        left > 0 && left < Double.MAX_VALUE
            ? roughly((long) left) + " left"
            : roughly(elapsed) + " so far");
    return String.join(", ", parts);
  }

  private static String rate(double perSecond) {
    return perSecond >= 10
        ? TextFormat.number(Math.round(perSecond)) + " a second"
        : String.format(Locale.ROOT, "%.1f a minute", 60 * perSecond);
  }

  private static String roughly(long nanos) {
    long seconds = Math.max(1, Math.round((double) nanos / Durations.SECOND));
    if (seconds < 120) {
      return seconds + " s";
    }
    return seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h";
  }

  @Override
  public void close() {
    INNERMOST.set(outer);
    if (outer != null) {
      outer.inner = null;
    }
    if (printer != null) {
      printer.stop();
    }
  }
}
