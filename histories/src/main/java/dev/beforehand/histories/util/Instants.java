package dev.beforehand.histories.util;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the instants of ISO 8601 as times of a history. */
public final class Instants {
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT);

  private Instants() {}

  /**
   * The nanoseconds since 1970, or null if the text is no instant that they can express. A time
   * without an offset is none, since each process may have had its own.
   */
  public static @Nullable Long nanos(String text) {
    try {
      Instant instant = ISO.parse(text.strip().replace(' ', 'T').replace(',', '.'), Instant::from);
      return Duration.between(Instant.EPOCH, instant).toNanos();
    } catch (DateTimeException | ArithmeticException e) {
      return null;
    }
  }
}
