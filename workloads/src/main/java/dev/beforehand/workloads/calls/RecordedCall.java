package dev.beforehand.workloads.calls;

import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call with what became of it. Values are plain data, as in JSON.
 *
 * @param node the node that the client is connected to, if the history names it
 * @param outcome {@code INFO} also for a call that never ended
 * @param invoke the number of the event that made the call
 * @param end the number of the event that ended it, or else {@code invoke}
 * @param began the call's instant in the real-time order
 * @param ended the instant of its end
 */
public record RecordedCall(
    String process,
    @Nullable Object node,
    String f,
    @Nullable Object argument,
    EventType outcome,
    @Nullable Object result,
    boolean isFinal,
    int invoke,
    int end,
    long began,
    long ended) {

  private static final int MAX_SHOWN_CHARACTERS = 80;

  public boolean isOk() {
    return outcome == EventType.OK;
  }

  public boolean isRead() {
    return f.equals(Event.READ);
  }

  public boolean isOkRead() {
    return isOk() && isRead();
  }

  /** Whether it may have taken effect. */
  public boolean isPossible() {
    return outcome != EventType.FAIL;
  }

  /** Whether it had ended when the other call began. */
  public boolean precedes(RecordedCall other) {
    return process.equals(other.process) ? end < other.invoke : ended < other.began;
  }

  /** The elements that a read returned. Many languages write an empty list as null. */
  public List<?> elements() {
    return result instanceof List<?> list ? list : List.of();
  }

  /** The caller in a sentence, such as "c3 (at n2)". */
  public String caller() {
    return Phrases.process(process) + (node == null ? "" : " (at " + show(node, false) + ")");
  }

  /** A value in a sentence. */
  public static String show(@Nullable Object value) {
    return show(value, true);
  }

  private static String show(@Nullable Object value, boolean quoted) {
    return TextFormat.clip(
        quoted ? PlainValues.json(value) : PlainValues.text(value), MAX_SHOWN_CHARACTERS);
  }
}
