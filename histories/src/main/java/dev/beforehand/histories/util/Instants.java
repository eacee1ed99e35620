package dev.beforehand.histories.util;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the times in stamps: instants of ISO 8601, and UUIDs. */
public final class Instants {
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT);

  // UUIDs of versions 1 and 6 count tenths of a microsecond from here.
  private static final Instant GREGORIAN_START = Instant.parse("1582-10-15T00:00:00Z");

  private Instants() {}

  /** The nanoseconds since 1970, or the nearest that 64 bits can hold. */
  public static long clampedNanos(Instant instant) {
    return TimeUnit.NANOSECONDS.convert(
        Duration.ofSeconds(instant.getEpochSecond(), instant.getNano()));
  }

  /** The time in a UUID of version 1, 6 or 7. Other versions have none. */
  public static Optional<Instant> ofUuid(UUID uuid) {
    long high = uuid.getMostSignificantBits();
    return switch (uuid.version()) {
      case 1 -> Optional.of(afterTicks(uuid.timestamp()));
      case 6 -> Optional.of(afterTicks(((high >>> 16) << 12) | (high & 0xFFF)));
      case 7 -> Optional.of(Instant.ofEpochMilli(high >>> 16));
      default -> Optional.empty();
    };
  }

  private static Instant afterTicks(long ticks) {
    return GREGORIAN_START.plusSeconds(ticks / 10_000_000).plusNanos(ticks % 10_000_000 * 100);
  }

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
