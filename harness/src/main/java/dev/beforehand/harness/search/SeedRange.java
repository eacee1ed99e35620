package dev.beforehand.harness.search;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The seeds that a search tries: from the first on, until the runs are made or the time is up.
 *
 * @param runs how many, if there is a limit to that
 * @param maxTime after how long no more runs begin, if there is a limit to that
 */
public record SeedRange(long first, @Nullable Long runs, @Nullable Duration maxTime) {
  private static final String SEED_PROPERTY = "beforehand.seed";
  private static final String TIME_PROPERTY = "beforehand.maxTime";

  /** The system properties that override what a test asks for. */
  public static final List<String> PROPERTIES = List.of(SEED_PROPERTY, TIME_PROPERTY);

  /** More runs than any search makes in its time. */
  public static final long NO_LIMIT = 1_000_000_000_000L;

  public SeedRange {
    if (maxTime != null && (maxTime.isNegative() || maxTime.isZero() || maxTime.toDays() > 365)) {
      throw new InputException("the time of a search must be above 0 and at most 365 days");
    }
  }

  /** What a test asks for, unless the system properties say otherwise. */
  public static SeedRange requested(long first, @Nullable Long runs, @Nullable Duration maxTime) {
    Long seed = property(SEED_PROPERTY, SeedRange::parseSeed);
    Duration time = property(TIME_PROPERTY, text -> Duration.ofNanos(Durations.parse(text)));
    return new SeedRange(
        seed != null ? seed : first, time != null ? null : runs, time != null ? time : maxTime);
  }

  /** A blank value counts as none, as a CI job gives for a variable that is not set. */
  private static <T> @Nullable T property(String name, Function<String, T> parser) {
    String text = System.getProperty(name, "").strip();
    try {
      return text.isEmpty() ? null : parser.apply(text);
    } catch (InputException e) {
      throw new InputException("the system property " + name + ": " + e.getMessage());
    }
  }

  private static long parseSeed(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new InputException("'" + text + "' is not a whole number of at most 18 digits");
    }
  }

  /** This range, with the default number of runs if it has no limit at all. */
  public SeedRange orRuns(LongSupplier usual) {
    return runs == null && maxTime == null ? new SeedRange(first, usual.getAsLong(), null) : this;
  }

  /**
   * This range, ended after this time at the latest. With no limit on the runs it would use all of
   * that time, so it gets half and leaves the rest to what follows.
   */
  public SeedRange within(Duration limit) {
    Duration most = maxTime != null ? maxTime : Duration.ofDays(365);
    Duration share = runs != null ? limit : limit.minus(limit.dividedBy(2));
    return new SeedRange(first, runs, share.compareTo(most) < 0 ? share : most);
  }

  /** The most runs. */
  public long count() {
    return runs != null ? runs : NO_LIMIT;
  }

  /** Whether the time is up, for a search that began at this {@link System#nanoTime}. */
  boolean isOutOfTime(long began) {
    return maxTime != null && System.nanoTime() - began >= maxTime.toNanos();
  }

  /** The range in words, such as "seeds 1 to 50". */
  public String describe() {
    if (runs == null) {
      return "from seed " + first;
    }
    if (maxTime != null) {
      return "up to " + TextFormat.count(runs, "run") + " from seed " + first;
    }
    return runs == 1 ? "seed " + first : "seeds " + first + " to " + (first + runs - 1);
  }
}
