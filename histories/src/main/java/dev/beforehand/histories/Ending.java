package dev.beforehand.histories;

import org.jspecify.annotations.Nullable;

/**
 * How a history ends. This decides whether something that is not in it, such as the grant for a
 * request, never happened or was only not recorded.
 *
 * @param time when the recorder stopped watching, on the clock of the events
 * @param patience in an unsettled run, how many nanoseconds without a grant count as no progress
 * @param error what the code under test did wrong, if that stopped the run
 */
public record Ending(
    State state, @Nullable Long time, @Nullable Long patience, @Nullable String error) {
  public static final Ending SETTLED = new Ending(State.SETTLED, null, null, null);
  public static final Ending UNSETTLED = new Ending(State.UNSETTLED, null, null, null);
  public static final Ending CUT_SHORT = new Ending(State.CUT_SHORT, null, null, null);

  /** How complete a history is, from the most complete to the least. */
  public enum State {
    /** The run had finished, so a request that is still open will never be answered. */
    SETTLED,
    /** Everything up to some moment is there, but the run had more to do. */
    UNSETTLED,
    /** The file lacks its end, so any process's last events may be missing. */
    CUT_SHORT
  }

  /** The run was still busy at {@code time}, and the recorder would wait no longer. */
  public static Ending gaveUp(long time, long patience) {
    return new Ending(State.UNSETTLED, time, patience, null);
  }

  /** The run stopped because the code under test threw or broke a rule of the API. */
  public static Ending failed(String error) {
    return new Ending(State.UNSETTLED, null, null, error);
  }

  /** Combines this ending with that of another log of the same run: the less complete one wins. */
  Ending merge(Ending other) {
    Ending weaker = other.state.compareTo(state) > 0 ? other : this;
    return new Ending(
        weaker.state, weaker.time, weaker.patience, error != null ? error : other.error);
  }
}
