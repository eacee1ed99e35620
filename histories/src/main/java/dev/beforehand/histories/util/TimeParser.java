package dev.beforehand.histories.util;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads times in the spellings of ISO 8601 and of the usual loggers. A time without an offset is
 * taken as UTC, and one without a year or a date as in the leap year 2000. Not thread-safe.
 */
public final class TimeParser {
  /** What a time leaves unsaid. Only times that leave out the same can be compared. */
  public enum Omission {
    NOTHING,
    OFFSET,
    YEAR,
    DATE
  }

  private record Spelling(DateTimeFormatter formatter, Omission omission) {}

  private static final List<Spelling> SPELLINGS =
      List.of(
          spelling("uuuu-MM-dd['T'][ ]HH:mm[:ss]", Omission.NOTHING),
          spelling("uuuu/MM/dd HH:mm:ss", Omission.NOTHING),
          spelling("uuuuMMdd'T'HHmmss", Omission.NOTHING),
          spelling("dd.MM.uuuu HH:mm:ss", Omission.NOTHING),
          spelling("dd/MMM/uuuu[:][ ]HH:mm:ss", Omission.NOTHING),
          spelling("dd-MMM-uuuu HH:mm:ss", Omission.NOTHING),
          spelling("[EEE, ]d MMM uuuu HH:mm:ss", Omission.NOTHING),
          spelling("EEE MMM d HH:mm:ss uuuu", Omission.NOTHING),
          spelling("MMM d HH:mm:ss", Omission.YEAR),
          spelling("HH:mm:ss", Omission.DATE));

  // The name of a zone adds nothing to the offset before it. Java writes brackets, and Go a space.
  private static final Pattern ZONE_NAME =
      Pattern.compile("(?<=[\\dZ])\\[[\\w/+-]+]$|(?<= [+-]\\d{4}) [A-Z]{3,5}( m=\\S+)?$");
  private static final Pattern UTC = Pattern.compile("(?i) ?(UTC|GMT)$");
  private static final Pattern COMMA = Pattern.compile("(?<=\\d),(?=\\d)");
  private static final Pattern SPACES = Pattern.compile(" {2,}");
  private static final Pattern SECONDS =
      Pattern.compile("(?<![\\d+-])\\d\\d:\\d\\d:(\\d\\d(?:[.,]\\d+)?)");
  private static final Pattern COMPACT_SECONDS =
      Pattern.compile("(?i)T\\d{4}(\\d\\d(?:[.,]\\d+)?)");
  private static final int MAX_LENGTH = 100;

  // Most times in a log differ from the one before only in their seconds, which stand between
  // these.
  private @Nullable String beforeSeconds;
  private String afterSeconds = "";
  private long minute;
  private Omission omission = Omission.NOTHING;

  private static Spelling spelling(String pattern, Omission omission) {
    return new Spelling(
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[ ]")
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH", "Z")
            .optionalEnd()
            .parseDefaulting(ChronoField.YEAR, 2000)
            .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT),
        omission);
  }

  /** The nanoseconds since 1970, or null if the text is no time that they can express. */
  public @Nullable Long nanos(String text) {
    if (beforeSeconds != null && text.startsWith(beforeSeconds) && text.endsWith(afterSeconds)) {
      long seconds = seconds(text, beforeSeconds.length(), text.length() - afterSeconds.length());
      if (seconds >= 0) {
        return minute + seconds;
      }
    }
    Long nanos = text.length() > MAX_LENGTH ? null : parse(text);
    Matcher seconds = SECONDS.matcher(text);
    beforeSeconds = null;
    if (nanos != null && seconds.find()) {
      beforeSeconds = text.substring(0, seconds.start(1));
      afterSeconds = text.substring(seconds.end(1));
      minute = nanos - seconds(text, seconds.start(1), seconds.end(1));
    }
    return nanos;
  }

  /** The nanoseconds of the last digit of a time that {@link #nanos} has read. */
  public static long step(String time) {
    Matcher seconds = SECONDS.matcher(time);
    Matcher compact = COMPACT_SECONDS.matcher(time);
    String digits = seconds.find() ? seconds.group(1) : compact.find() ? compact.group(1) : null;
    return digits == null
        ? 60 * Durations.SECOND
        : (long) (Durations.SECOND / Math.pow(10, Math.max(0, digits.length() - "07.".length())));
  }

  /** Whether a number of nanoseconds is so large, from 2001 on, that it must be a date. */
  public static boolean isDate(long nanos) {
    return nanos > 1_000_000_000 * Durations.SECOND;
  }

  /** What the last time that was read left unsaid. */
  public Omission omission() {
    return omission;
  }

  /** The nanoseconds in a part of the text such as "07.25", or -1 if it is anything else. */
  private static long seconds(String text, int from, int to) {
    if (to - from < 2 || to - from > 12) {
      return -1;
    }
    long nanos = 0;
    long unit = 10 * Durations.SECOND;
    for (int at = from; at < to; at++) {
      char character = text.charAt(at);
      if (at == from + 2
          ? character != '.' && character != ','
          : character < '0' || character > '9') {
        return -1;
      }
      if (at != from + 2) {
        nanos += (character - '0') * unit;
        unit /= 10;
      }
    }
    return nanos < 60 * Durations.SECOND ? nanos : -1;
  }

  private @Nullable Long parse(String written) {
    String text = ZONE_NAME.matcher(written.strip()).replaceFirst("");
    text = SPACES.matcher(COMMA.matcher(text).replaceFirst(".")).replaceAll(" ");
    text = UTC.matcher(text).replaceFirst("Z");
    for (Spelling spelling : SPELLINGS) {
      ParsePosition position = new ParsePosition(0);
      try {
        if (spelling.formatter.parseUnresolved(text, position) != null
            && position.getIndex() == text.length()) {
          TemporalAccessor time = spelling.formatter.parse(text);
          ZoneOffset offset = time.query(TemporalQueries.offset());
          omission =
              offset == null && spelling.omission == Omission.NOTHING
                  ? Omission.OFFSET
                  : spelling.omission;
          Instant instant =
              LocalDateTime.from(time).toInstant(offset == null ? ZoneOffset.UTC : offset);
          return Duration.between(Instant.EPOCH, instant).toNanos();
        }
      } catch (DateTimeException | ArithmeticException e) {
        return null;
      }
    }
    return null;
  }
}
