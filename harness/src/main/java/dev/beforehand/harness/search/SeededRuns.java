package dev.beforehand.harness.search;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a kind of test gives to a {@link SeedSearch}: the run of each seed. */
public interface SeededRuns {

  /** What the runs are judged for. */
  PropertySelection properties();

  /** Makes the run of a seed, which is the search's {@code index}th from 0, and judges it. */
  JudgedRun run(long index, long seed);

  /**
   * How long a handler may take, if the runs call any in this JVM. They are then made on threads
   * that are watched, and otherwise on the thread that searches.
   */
  default Optional<Duration> handlerLimit() {
    return Optional.empty();
  }

  /** The kinds of message to count, so that a report can name those that were never sent. */
  default List<String> messageKinds() {
    return List.of();
  }
}
