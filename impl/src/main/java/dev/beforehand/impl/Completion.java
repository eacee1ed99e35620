package dev.beforehand.impl;

import dev.beforehand.histories.EventType;
import org.jspecify.annotations.Nullable;

/**
 * How a call to a real system ended.
 *
 * @param outcome {@code OK}, {@code FAIL} if it had no effect and never will, or {@code INFO} if
 *     nobody knows
 * @param result what an {@code OK} returned
 * @param token the fencing token of a grant
 * @param lease how long a grant lasts, in nanoseconds from the call
 * @param error why it did not succeed
 */
public record Completion(
    EventType outcome,
    @Nullable Object result,
    @Nullable Long token,
    @Nullable Long lease,
    @Nullable String error) {

  /** The call succeeded, and returned this. */
  public static Completion ok(@Nullable Object result) {
    return new Completion(EventType.OK, result, null, null, null);
  }

  /** The call had no effect, and never will. */
  public static Completion fail(String why) {
    return new Completion(EventType.FAIL, null, null, null, why);
  }

  /** The call may take effect at any time, or never. */
  public static Completion info(String why) {
    return new Completion(EventType.INFO, null, null, null, why);
  }
}
