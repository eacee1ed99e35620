package dev.beforehand.histories;

import org.jspecify.annotations.Nullable;

/**
 * How a history ends, which decides what can be said of events that it lacks.
 *
 * @param time when the recorder stopped watching, on the clock of the events
 * @param patience in an unsettled run, the nanoseconds without a grant that count as never
 * @param error what the code under test did wrong, if that stopped the run
 */
public record Ending(
    State state, @Nullable Long time, @Nullable Long patience, @Nullable String error) {
  public static final Ending SETTLED = new Ending(State.SETTLED, null, null, null);
  public static final Ending UNSETTLED = new Ending(State.UNSETTLED, null, null, null);
  public static final Ending CUT_SHORT = new Ending(State.CUT_SHORT, null, null, null);

  /** From the ending that says most to the one that says least. */
  public enum State {
    /** Nothing more was obliged to happen. */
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

  /** What this ending and that of another log of the same run say together. */
  Ending merge(Ending other) {
    Ending weaker = other.state.compareTo(state) > 0 ? other : this;
    return new Ending(
        weaker.state, weaker.time, weaker.patience, error != null ? error : other.error);
  }
}
