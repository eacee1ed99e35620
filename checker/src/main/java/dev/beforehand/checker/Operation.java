package dev.beforehand.checker;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call and what became of it.
 *
 * @param f the operation's name, in lower case
 * @param key the key of the call, or else that of its completion
 * @param invoke the event that called it
 * @param end its completion, or the crash that ended it, or {@link History#NONE}
 */
public record Operation(String f, @Nullable String key, int invoke, int end, Outcome outcome) {

  /** How an operation ended. */
  public enum Outcome {
    OK,
    FAIL,
    INFO,
    /** Its process crashed first. */
    CRASHED,
    /** The history ends first. */
    OPEN
  }

  /** The mode that its ok gives, or else its call, if either does. */
  public @Nullable LockMode mode(History history) {
    LockMode granted = isOk() ? LockMode.of(history, end) : null;
    return granted != null ? granted : LockMode.of(history, invoke);
  }

  /** Whether it is an acquire or a release. */
  public boolean isOfLock() {
    return f.equals(Event.ACQUIRE) || f.equals(Event.RELEASE);
  }

  public boolean isOk() {
    return outcome == Outcome.OK;
  }

  /** Whether either of its records marks it as final, in Beforehand's or Maelstrom's spelling. */
  public boolean isFinal(History history) {
    return isMarkedFinal(history.extra(invoke))
        || (end != History.NONE && isMarkedFinal(history.extra(end)));
  }

  private static boolean isMarkedFinal(Map<String, @Nullable Object> fields) {
    return Boolean.TRUE.equals(fields.get(Event.FINAL))
        || Boolean.TRUE.equals(fields.get("final?"));
  }
}
