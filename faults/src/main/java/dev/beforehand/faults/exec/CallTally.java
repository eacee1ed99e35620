package dev.beforehand.faults.exec;

import dev.beforehand.histories.EventType;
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

  void count(Invocation call, MaelstromCalls.Completion end, long time) {
    if (end.lease() != null) {
      longestLease = Math.max(longestLease, end.lease());
    }
    if (end.outcome() == EventType.OK) {
      successes++;
      lastSuccess = time;
      succeeded.add(call.name());
    } else if (end.code() == MaelstromCalls.NOT_SUPPORTED && MaelstromCalls.isOptional(call)) {
      succeeded.add(call.name());
    } else {
      lastErrors.put(call.name(), String.valueOf(end.error()));
    }
  }

  /** When a call last succeeded, or -1. */
  long lastSuccess() {
    return lastSuccess;
  }

  long longestLease() {
    return longestLease;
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
