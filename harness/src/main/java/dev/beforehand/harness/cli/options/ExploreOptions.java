package dev.beforehand.harness.cli.options;

import dev.beforehand.explore.scope.ExplorationSettings;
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
      description = "Explore runs with at most this many faults (default: 1, then more).")
  private @Nullable Integer faults;

  @Option(
      names = "--app-messages",
      paramLabel = "K",
      description =
          "Explore runs with at most this many application messages (default: 0, then more).")
  private @Nullable Integer appMessages;

  @Option(
      names = "--early-timers",
      paramLabel = "K",
      description =
          "Explore runs in which at most this many timers run out early (default: 1, then more).")
  private @Nullable Integer earlyTimers;

  @Option(
      names = "--timeouts",
      paramLabel = "K",
      description =
          "Explore runs with at most this many timeouts in a row (default: 6, then more).")
  private @Nullable Integer timeouts;

  @Option(
      names = "--tick",
      paramLabel = "D",
      description = "The longest step of time (default: from the protocol's timers and leases).")
  private @Nullable String tick;

  @Option(
      names = "--max-delay",
      paramLabel = "D",
      description = "The longest that a message takes with no fault (default 5ms).")
  private @Nullable String maxDelay;

  @Option(
      names = "--max-hold",
      paramLabel = "D",
      description = "The longest hold (default: the lease, or else past the longest timer).")
  private @Nullable String maxHold;

  @Option(
      names = "--horizon",
      paramLabel = "D",
      description = "How long a run lasts (default: from twice the longest timer or lease).")
  private @Nullable String horizon;

  @Option(
      names = "--budget",
      paramLabel = "K",
      description = "States to spend on widening the bounds that were not given (default 8000000).")
  private @Nullable Long budget;

  @Option(
      names = "--max-states",
      paramLabel = "K",
      description = "Stop exploring after this many states (default: when memory is full).")
  private @Nullable Long states;

  @Option(
      names = "--max-time",
      paramLabel = "D",
      description =
          "Stop exploring after this long, such as 30s (default 10m). A matrix of random runs searches for this long in all.")
  private @Nullable String time;

  public boolean anyGiven() {
    return Stream.of(
            faults,
            appMessages,
            earlyTimers,
            timeouts,
            tick,
            maxDelay,
            maxHold,
            horizon,
            budget,
            states)
        .anyMatch(Objects::nonNull);
  }

  public Exploration exploration() {
    return exploration(1);
  }

  /** The settings of one of so many explorations. They share the budget, unless one is given. */
  public Exploration exploration(int count) {
    Exploration exploration = new Exploration();
    if (count > 1) {
      exploration.budget(ExplorationSettings.DEFAULT_BUDGET / count);
    }
    Optional.ofNullable(faults).ifPresent(exploration::maxFaults);
    Optional.ofNullable(appMessages).ifPresent(exploration::appMessages);
    Optional.ofNullable(earlyTimers).ifPresent(exploration::earlyTimers);
    Optional.ofNullable(timeouts).ifPresent(exploration::timeouts);
    Optional.ofNullable(states).ifPresent(exploration::maxStates);
    Optional.ofNullable(budget).ifPresent(exploration::budget);
    duration(tick).ifPresent(exploration::tick);
    duration(maxDelay).ifPresent(exploration::maxDelay);
    duration(maxHold).ifPresent(exploration::maxHold);
    duration(horizon).ifPresent(exploration::horizon);
    duration(time).ifPresent(exploration::maxTime);
    return exploration;
  }

  /** The limit of time, which unlike the other options also applies to random runs. */
  public Optional<Duration> maxTime() {
    return duration(time);
  }

  private static Optional<Duration> duration(@Nullable String text) {
    return Optional.ofNullable(text).map(Durations::parse).map(Duration::ofNanos);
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
