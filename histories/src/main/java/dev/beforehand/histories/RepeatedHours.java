package dev.beforehand.histories;

import dev.beforehand.histories.util.Durations;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds local times that the clocks of some zone show twice, as daylight saving ends. */
final class RepeatedHours {
  private static final long HOUR = 3_600 * Durations.SECOND;

  private RepeatedHours() {}

  /** The start of an hour that repeats and has two of these times, which were read as UTC. */
  static @Nullable LocalDateTime among(Supplier<LongStream> times) {
    // Clocks are set back at night, and it takes a while to load the rules of all zones.
    long[] nightly =
        times.get().filter(time -> Math.floorMod(time / HOUR + 2, 24) < 7).sorted().toArray();
    if (nightly.length < 2) {
      return null;
    }
    Instant first = Instant.EPOCH.plusNanos(nightly[0]).minusSeconds(TimeUnit.DAYS.toSeconds(1));
    long last = nightly[nightly.length - 1];
    Set<LocalDateTime> seen = new HashSet<>();
    for (String zone : ZoneId.getAvailableZoneIds()) {
      ZoneRules rules = ZoneId.of(zone).getRules();
      for (ZoneOffsetTransition change = rules.nextTransition(first);
          change != null && nanos(change.getDateTimeAfter()) < last;
          change = rules.nextTransition(change.getInstant())) {
        long from = nanos(change.getDateTimeAfter());
        long until = nanos(change.getDateTimeBefore());
        if (change.isOverlap()
            && seen.add(change.getDateTimeAfter())
            && LongStream.of(nightly).filter(time -> from <= time && time < until).count() > 1) {
          return change.getDateTimeAfter();
        }
      }
    }
    return null;
  }

  private static long nanos(LocalDateTime time) {
    return TimeUnit.SECONDS.toNanos(time.toEpochSecond(ZoneOffset.UTC));
  }
}
