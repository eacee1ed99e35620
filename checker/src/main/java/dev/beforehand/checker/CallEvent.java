package dev.beforehand.checker;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.PlainValues;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A call or its end, as a {@link Monitor} sees it. Values are plain data, as in JSON: a record is a
 * map, and a whole number a {@code Long}.
 *
 * @param type {@code INVOKE}, or how the call ended. A crash ends it in {@code INFO}
 * @param f the operation's name, in lower case
 * @param argument that of the call, also at its end
 * @param result what an {@code OK} returned
 * @param isFinal whether the call was made at the end, once the system had had time to converge
 */
public record CallEvent(
    String process,
    EventType type,
    String f,
    @Nullable String key,
    @Nullable Object argument,
    @Nullable Object result,
    boolean isFinal) {

  /** A call. */
  public static CallEvent invoke(
      String process, String f, @Nullable String key, @Nullable Object argument, boolean isFinal) {
    return new CallEvent(
        process,
        EventType.INVOKE,
        f.toLowerCase(Locale.ROOT),
        key,
        PlainValues.plain(argument),
        null,
        isFinal);
  }

  /** The end of this call. Only an {@code OK} keeps its value. */
  public CallEvent end(EventType outcome, @Nullable Object value) {
    Object plain = outcome == EventType.OK ? PlainValues.plain(value) : null;
    return new CallEvent(process, outcome, f, key, argument, plain, isFinal);
  }

  /** Whether this is the end of a call that succeeded. */
  public boolean isOk() {
    return type == EventType.OK;
  }
}
