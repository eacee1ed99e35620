package dev.beforehand.reports.story;

import dev.beforehand.histories.History;
import dev.beforehand.reports.text.Wording;
import org.jspecify.annotations.Nullable;

/**
 * What became of one message to one receiver. A causal link that a log implies counts as a
 * delivered message.
 *
 * @param target the receiver, unless the history does not say who that was to be
 * @param receipt or {@link History#NONE}
 * @param overtakenBy the receipt of a later message on the same link that came first, or NONE
 */
public record MessageTrace(
    int send, @Nullable String target, int receipt, Fate fate, int overtakenBy) {

  /** What became of a message. */
  public enum Fate {
    DELIVERED,
    /** A later message on its link arrived first. It may itself still be on its way. */
    OVERTAKEN,
    /** This receipt is not the first. */
    DUPLICATE,
    LOST,
    /** It was not received, and its receiver crashed. */
    RECEIVER_DOWN,
    /** The history ends before it could arrive. */
    IN_FLIGHT;

    public boolean isFault() {
      return this == OVERTAKEN || this == DUPLICATE || this == LOST;
    }
  }

  /** The receiver in a sentence. */
  String targetInWords() {
    return target == null ? "anyone" : Wording.process(target);
  }

  /** The event that is last on its way. */
  public int last() {
    return receipt == History.NONE ? send : receipt;
  }
}
