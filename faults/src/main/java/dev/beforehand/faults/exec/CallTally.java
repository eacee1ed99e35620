package dev.beforehand.faults.exec;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Invocation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts how a run's calls ended, to tell whether enough succeeded to test anything. */
final class CallTally {
  private static final int MIN_SUCCESSES = 10;

  private final Set<String> succeeded = new HashSet<>();
  private final Map<String, String> lastErrors = new TreeMap<>();
  private long successes;
  private long lastSuccess = -1;
  private long longestLease;
  private @Nullable String errorSinceSuccess;

  void count(Invocation call, MaelstromCalls.Completion end, long time) {
    if (end.lease() != null) {
      longestLease = Math.max(longestLease, end.lease());
    }
    if (end.outcome() == EventType.OK) {
      successes++;
      lastSuccess = time;
      errorSinceSuccess = null;
      succeeded.add(call.name());
    } else if (end.code() == MaelstromCalls.NOT_SUPPORTED && MaelstromCalls.isOptional(call)) {
      succeeded.add(call.name());
    } else {
      errorSinceSuccess = String.valueOf(end.error());
      lastErrors.put(call.name(), errorSinceSuccess);
    }
  }

  /** When a call last succeeded, or -1. */
  long lastSuccess() {
    return lastSuccess;
  }

  long longestLease() {
    return longestLease;
  }

  /** Says that the run ended after this many nanoseconds with no fault and no success. */
  String describeOutage(long patience) {
    return "no call succeeded in the last %s of the run%s"
        .formatted(
            Durations.format(patience),
            errorSinceSuccess == null ? "" : "; the last ended with: " + errorSinceSuccess);
  }

  /** Why the calls so far show nothing, or null if they do. */
  @Nullable String whyUntested() {
    for (Map.Entry<String, String> failed : lastErrors.entrySet()) {
      if (!succeeded.contains(failed.getKey())) {
        return "no %s succeeded; the last ended with: %s"
            .formatted(failed.getKey(), failed.getValue());
      }
    }
    return successes < MIN_SUCCESSES
        ? "only " + TextFormat.count(successes, "call") + " succeeded, too few to test anything"
        : null;
  }
}
