package dev.beforehand.harness.cli.options;

import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The bounds and limits of an exhaustive search. */
public final class ExploreOptions {
  @Option(
      names = "--max-faults",
      paramLabel = "K",
      description = "Explore runs with at most this many faults (default 1).")
  private @Nullable Integer faults;

  @Option(
      names = "--app-messages",
      paramLabel = "K",
      description = "Explore runs with at most this many application messages (default 0).")
  private @Nullable Integer appMessages;

  @Option(
      names = "--early-timers",
      paramLabel = "K",
      description = "Explore runs in which at most this many timers run out early (default 1).")
  private @Nullable Integer earlyTimers;

  @Option(
      names = "--timeouts",
      paramLabel = "K",
      description = "Explore runs with at most this many timeouts in a row (default 6).")
  private @Nullable Integer timeouts;

  @Option(
      names = "--max-states",
      paramLabel = "K",
      description = "Stop exploring after this many states (default: when memory is full).")
  private @Nullable Long states;

  @Option(
      names = "--max-time",
      paramLabel = "D",
      description = "Stop exploring after this long, such as 30s (default 10m).")
  private @Nullable String time;

  public boolean anyGiven() {
    return Stream.of(faults, appMessages, earlyTimers, timeouts, states, time)
        .anyMatch(Objects::nonNull);
  }

  public Exploration exploration() {
    Exploration exploration = new Exploration();
    Optional.ofNullable(faults).ifPresent(exploration::maxFaults);
    Optional.ofNullable(appMessages).ifPresent(exploration::appMessages);
    Optional.ofNullable(earlyTimers).ifPresent(exploration::earlyTimers);
    Optional.ofNullable(timeouts).ifPresent(exploration::timeouts);
    Optional.ofNullable(states).ifPresent(exploration::maxStates);
    if (time != null) {
      exploration.maxTime(Duration.ofNanos(Durations.parse(time)));
    }
    return exploration;
  }

  /** How far a search has come, in a few words. */
  public static String describe(Exploration.Status status) {
    return String.format(
        Locale.ROOT,
        "%,d states, depth %d, %,d MB",
        status.states(),
        status.depth(),
        status.bytes() >> 20);
  }
}
