package dev.beforehand.histories.logs;

import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.histories.util.TimeParser;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the times, leases and tokens of one history as loggers spell them. Not thread-safe. */
public final class LogNumbers {
  private static final int MAX_DIGITS = 40;
  private static final long COARSE = 100 * Durations.MILLISECOND;
  // A number with a fraction does not keep its zeros, and is taken to have had three digits.
  private static final int FRACTION = 1_000;

  private final @Nullable TimeUnit unit;
  private final TimeParser timeParser = new TimeParser();
  private TimeParser.@Nullable Omission omission;
  private String example = "";
  private long previous = History.ABSENT;
  // The value of the last digit of the most exact time so far.
  private long step = Long.MAX_VALUE;
  private boolean timeLacksUnit;
  private boolean lengthHasUnit;

  /** Numbers are in this unit, or else whole nanoseconds. */
  public LogNumbers(@Nullable TimeUnit unit) {
    this.unit = unit;
  }

  /** The time that a number or a text gives. Errors call it {@code field}. */
  public long time(String field, @Nullable Object value) {
    if (!(value instanceof String text) || isNumber(text)) {
      timeLacksUnit = unit == null;
      requireOneUnit();
      long nanos = number(field, value);
      if (step >= COARSE) {
        long perUnit = unit == null ? 1 : unit.toNanos(1);
        step = Math.min(step, String.valueOf(value).contains(".") ? perUnit / FRACTION : perUnit);
      }
      return nanos;
    }
    Long nanos = timeParser.nanos(text);
    if (nanos == null) {
      throw mismatch(field, value, "a number, or a time such as 2026-01-31T09:00:00.250Z");
    }
    if (omission == null) {
      omission = timeParser.omission();
      example = text;
    } else if (omission != timeParser.omission()) {
      TimeParser.Omission lacking =
          omission.compareTo(timeParser.omission()) > 0 ? omission : timeParser.omission();
      throw new InputException(
          "the times \"%s\" and \"%s\" cannot be compared, as one has no %s"
              .formatted(example, text, lacking.name().toLowerCase(Locale.ROOT)));
    }
    requireOnePeriod(nanos, text);
    if (step >= COARSE) {
      step = Math.min(step, TimeParser.step(text));
    }
    return nanos;
  }

  /** Tells the history what the spelling of the times says of them. */
  void describeTimes(HistoryBuilder history) {
    boolean coarse = step >= COARSE && step < Long.MAX_VALUE;
    HistoryOrigin.noteTimes(history, omission == TimeParser.Omission.OFFSET, coarse ? step : 0);
  }

  /** Past midnight, times without a date start again, and so do those without a year at its end. */
  private void requireOnePeriod(long nanos, String text) {
    boolean ofDay = omission == TimeParser.Omission.DATE;
    if (ofDay || omission == TimeParser.Omission.YEAR) {
      long most = ofDay ? TimeUnit.HOURS.toNanos(18) : TimeUnit.DAYS.toNanos(270);
      if (previous != History.ABSENT && Math.abs(nanos - previous) > most) {
        throw new InputException(
            "the time \"%s\" seems to be of another %s than the one before it; log whole dates, or judge each part by itself"
                .formatted(text, ofDay ? "day" : "year"));
      }
      previous = nanos;
    }
  }

  private void requireOneUnit() {
    if (timeLacksUnit && lengthHasUnit) {
      throw new InputException(
          "a length has a unit, but the times are numbers without one; give --time-unit s, ms, us or ns");
    }
  }

  /** The length that a number or a text such as "30s" gives. */
  public long length(String field, @Nullable Object value) {
    if (!(value instanceof String text) || isNumber(text)) {
      return number(field, value);
    }
    long length = Durations.parse(text);
    lengthHasUnit = true;
    requireOneUnit();
    return length;
  }

  private static boolean isNumber(String text) {
    int point = text.indexOf('.');
    for (int at = 0; at < text.length(); at++) {
      if (at != point && (text.charAt(at) < '0' || text.charAt(at) > '9')) {
        return false;
      }
    }
    return text.length() > (point < 0 ? 0 : 1) && text.length() <= MAX_DIGITS;
  }

  private long number(String field, @Nullable Object value) {
    long perUnit = unit == null ? 1 : unit.toNanos(1);
    try {
      if (value instanceof Long whole && whole != History.ABSENT) {
        return Math.multiplyExact(whole, perUnit);
      }
      BigDecimal amount = new BigDecimal(String.valueOf(value));
      if (Math.abs(amount.scale()) <= MAX_DIGITS) {
        if (unit == null && amount.stripTrailingZeros().scale() > 0) {
          throw new InputException(
              "\"%s\" is %s, which is no whole number of nanoseconds; give --time-unit s, ms or us"
                  .formatted(field, amount.toPlainString()));
        }
        long nanos =
            amount
                .multiply(BigDecimal.valueOf(perUnit))
                .setScale(0, RoundingMode.HALF_EVEN)
                .longValueExact();
        if (nanos != History.ABSENT) {
          return nanos;
        }
      }
    } catch (ArithmeticException e) {
      // It is too large, as the message below says.
    } catch (NumberFormatException e) {
      throw mismatch(field, value, "a number");
    }
    throw mismatch(
        field, value, "nanoseconds that fit in 64 bits" + (unit == null ? "" : " by --time-unit"));
  }

  /** The whole number of 64 bits that a number or a text gives, if it gives one. */
  public static @Nullable Long whole(@Nullable Object value) {
    if (value instanceof Long number) {
      return number == History.ABSENT ? null : number;
    }
    if (!(value instanceof Number || (value instanceof String text && isNumber(text)))) {
      return null;
    }
    try {
      return new BigDecimal(value.toString()).longValueExact();
    } catch (ArithmeticException | NumberFormatException e) {
      return null;
    }
  }

  private static InputException mismatch(String field, @Nullable Object value, String expected) {
    return new InputException(
        "\"%s\" must be %s, not %s"
            .formatted(field, expected, TextFormat.clip(PlainValues.json(value), 60)));
  }
}
