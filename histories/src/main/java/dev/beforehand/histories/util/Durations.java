package dev.beforehand.histories.util;

import dev.beforehand.histories.InputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type and read them, such as {@code 30ms}. */
public final class Durations {
  public static final long MICROSECOND = 1_000;
  public static final long MILLISECOND = 1_000_000;
  public static final long SECOND = 1_000_000_000;

  public static final long HOUR = 3600 * SECOND;
  public static final long DAY = 24 * HOUR;

  private static final Pattern FORM =
      Pattern.compile("(\\d{1,7}(?:\\.\\d+)?) *(ns|us|µs|ms|s|m|min|h)");

  private Durations() {}

  /** The nanoseconds that the text names. Only 0 may go without a unit. */
  public static long parse(String text) {
    Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!form.matches()) {
      if (text.strip().equals("0")) {
        return 0;
      }
      throw new InputException("'" + text + "' is not a duration such as 500us, 30ms, 2s or 5m");
    }
    long unit =
        switch (form.group(2)) {
          case "ns" -> 1;
          case "us", "µs" -> MICROSECOND;
          case "ms" -> MILLISECOND;
          case "s" -> SECOND;
          case "h" -> 3600 * SECOND;
          default -> 60 * SECOND;
        };
    BigDecimal nanos = new BigDecimal(form.group(1)).multiply(BigDecimal.valueOf(unit));
    if (nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE / 8)) > 0) {
      throw new InputException("'" + text + "' is too long a time");
    }
    return nanos.longValue();
  }

  public static double millis(long nanos) {
    return (double) nanos / MILLISECOND;
  }

  /** The nanoseconds in the unit that suits them, to at most two decimals, as in "1.25 ms". */
  public static String format(long nanos) {
    long size = Math.abs(nanos);
    if (size >= 2 * DAY) {
      return decimal(nanos / (DAY / SECOND), 9) + " days";
    }
    if (size >= HOUR) {
      return decimal(nanos / (HOUR / SECOND), 9) + " h";
    }
    if (size >= SECOND) {
      return decimal(nanos, 9) + " s";
    }
    if (size >= MILLISECOND / 10 || size == 0) {
      return decimal(nanos, 6) + " ms";
    }
    return size >= MICROSECOND ? decimal(nanos, 3) + " us" : nanos + " ns";
  }

  private static String decimal(long nanos, int scale) {
    BigDecimal amount = BigDecimal.valueOf(nanos, scale).setScale(2, RoundingMode.HALF_UP);
    return amount.stripTrailingZeros().toPlainString();
  }
}
