package dev.beforehand.faults.live;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts how a run's calls ended, to tell whether enough succeeded to test anything. */
public final class CallTally {
  private static final int MIN_SUCCESSES = 10;

  private final Set<String> succeeded = new HashSet<>();
  private final Map<String, String> lastErrors = new TreeMap<>();
  private long successes;
  private long lastSuccess = -1;
  private long longestLease;
  private @Nullable String errorSinceSuccess;

  void count(Invocation call, Completion end, long time) {
    if (end.lease() != null) {
      longestLease = Math.max(longestLease, end.lease());
    }
    if (end.outcome() == EventType.OK) {
      successes++;
      lastSuccess = time;
      errorSinceSuccess = null;
      succeeded.add(call.name());
    } else {
      errorSinceSuccess = String.valueOf(end.error());
      lastErrors.put(call.name(), errorSinceSuccess);
    }
  }

  /** Notes that the system lacks an operation, which it may. */
  public void waive(Invocation call) {
    succeeded.add(call.name());
  }

  /** When a call last succeeded, or -1. */
  public long lastSuccess() {
    return lastSuccess;
  }

  long longestLease() {
    return longestLease;
  }

  /** Says that the run ended after this many nanoseconds with no fault and no success. */
  public String describeOutage(long patience) {
    return "no call succeeded in the last %s of the run%s"
        .formatted(
            Durations.format(patience),
            errorSinceSuccess == null ? "" : "; the last ended with: " + errorSinceSuccess);
  }

  /**
   * Why the calls so far show nothing, or null if they do. A workload that ran out of calls needs
   * only one success.
   */
  public @Nullable String whyUntested(boolean ranOutOfCalls) {
    for (Map.Entry<String, String> failed : lastErrors.entrySet()) {
      if (!succeeded.contains(failed.getKey())) {
        return "no %s succeeded; the last ended with: %s"
            .formatted(failed.getKey(), failed.getValue());
      }
    }
    return successes < (ranOutOfCalls ? 1 : MIN_SUCCESSES)
        ? "only " + TextFormat.count(successes, "call") + " succeeded, too few to test anything"
        : null;
  }
}
