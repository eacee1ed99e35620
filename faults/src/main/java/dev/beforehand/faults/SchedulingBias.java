package dev.beforehand.faults;

/**
 * How the simulator steers one run towards rare schedules. None of it is a fault: a healthy system
 * may behave so.
 *
 * @param slowPairs the share of the pairs of processes whose links have the scenario's latency; the
 *     rest are {@link #SPEEDUP} times faster
 * @param slowMessages the share of the messages on fast links that are slow all the same
 * @param withholding when new requests wait because a client seems stuck, since they could hide
 *     that
 * @param wakeRate the chance that a delivery or release makes a thinking client request at once, so
 *     that requests meet the protocol at work
 * @param timerRaceNanos how long a client's call may be put off so that it races with a timer, or
 *     with the end of another client's hold
 * @param staleCopyRate if above 0, a duplicate waits for a later message of its kind on its link,
 *     and this is the chance that it arrives just before any one of those
 * @param timersWakeLast whether a process that resumes from a pause takes the messages and calls
 *     that have waited before its overdue timers, as it may if those have a thread of their own
 * @param lastCallsWait whether, once a fault has begun, each client's last call waits until all
 *     have healed, so that it sees what they left behind
 * @param tailSteps how many steps timers may cause once the load is well over
 */
public record SchedulingBias(
    double slowPairs,
    double slowMessages,
    Withholding withholding,
    double wakeRate,
    long timerRaceNanos,
    double staleCopyRate,
    boolean timersWakeLast,
    boolean lastCallsWait,
    int tailSteps) {
  public static final SchedulingBias NONE =
      new SchedulingBias(1, 0, Withholding.NEVER, 0, 0, 0, false, false, 20);

  /** Enough for a whole round of fast messages to pass one slow message. */
  public static final int SPEEDUP = 30;

  /** When a request is held back, given that a client waits and nobody holds. */
  public enum Withholding {
    NEVER,
    /** If no message is in flight either. */
    IN_SILENCE,
    ALWAYS
  }
}
