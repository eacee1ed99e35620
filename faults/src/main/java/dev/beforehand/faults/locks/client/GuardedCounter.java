package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.services.session.SessionRecorder;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The shared resource that the lock guards: a counter that holders read and then write. It lives in
 * the harness, so its order of events is exact.
 *
 * <p>A fenced counter refuses a token below the highest that it has seen. Reads count as well, or
 * else a stale write could land between the next holder's read and write.
 */
final class GuardedCounter {
  private final SessionRecorder recorder;
  private final boolean fenced;
  private final Map<String, String> keys;
  // Each lock guards a counter of its own.
  private final Map<@Nullable String, Long> values = new HashMap<>();
  private final Map<@Nullable String, Long> highestTokens = new HashMap<>();

  GuardedCounter(SessionRecorder recorder, boolean fenced, Map<String, String> keys) {
    this.keys = keys;
    this.recorder = recorder;
    this.fenced = fenced;
  }

  /** The value, or empty if the read was refused. */
  OptionalLong read(String client, @Nullable Long token) {
    synchronized (recorder) {
      recorder.add(Event.of(client, EventType.INVOKE).f(Event.READ).token(token));
      if (!admits(client, Event.READ, token)) {
        return OptionalLong.empty();
      }
      long value = values.getOrDefault(keys.get(client), 0L);
      recorder.add(Event.of(client, EventType.OK).f(Event.READ).value(value));
      return OptionalLong.of(value);
    }
  }

  void write(String client, @Nullable Long token, long next) {
    synchronized (recorder) {
      recorder.add(Event.of(client, EventType.INVOKE).f(Event.WRITE).value(next).token(token));
      if (admits(client, Event.WRITE, token)) {
        values.put(keys.get(client), next);
        recorder.add(Event.of(client, EventType.OK).f(Event.WRITE).value(next));
      }
    }
  }

  private boolean admits(String client, String f, @Nullable Long token) {
    if (!fenced) {
      return true;
    }
    long highestToken = highestTokens.getOrDefault(keys.get(client), Long.MIN_VALUE);
    if (token != null && token >= highestToken) {
      highestTokens.put(keys.get(client), token);
      return true;
    }
    String reason =
        token == null
            ? "no token"
            : "stale token " + token + ": the resource has seen " + highestToken;
    recorder.add(Event.of(client, EventType.FAIL).f(f).extra(Event.ERROR, reason));
    return false;
  }
}
