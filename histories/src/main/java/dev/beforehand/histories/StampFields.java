package dev.beforehand.histories;

/** The extra fields of events, and those of the header, that tell about a stamp or an id. */
public final class StampFields {
  /** The generator that a call asked, where several processes or threads share one. */
  public static final String GENERATOR = "generator";

  /** The time that the event's stamp or id tells. */
  public static final String STAMP_TIME = "stampTime";

  /** What the process's own clock showed at the event's {@code time}. */
  public static final String PHYSICAL = "physical";

  /** How many stamps the process was given since its last event, which the history leaves out. */
  public static final String FOLDED = "folded";

  /**
   * How the clock's own code compares the event's stamp with that of each event that has this
   * field, in file order. There is one character for each: {@code <}, {@code =}, {@code >}, or
   * {@code |} for concurrent.
   */
  public static final String COMPARED = "compared";

  /** The field of the header that is true if that code promises to tell concurrent events. */
  public static final String DETECTS_CONCURRENCY = "detectsConcurrency";

  /** The field of the header that tells the steps of a clock's run in one sentence. */
  public static final String STEPS = "steps";

  /** In the header: what the processes' clocks show at the start, unless that is the usual. */
  public static final String CLOCK_START = "clockStart";

  public static final long USUAL_CLOCK_START_NANOS = 10_000_000_000L;

  private StampFields() {}

  /** How many stamps are left out before this event. */
  public static long folded(History history, int event) {
    return history.extra(event).get(FOLDED) instanceof Long count ? Math.max(0, count) : 0;
  }
}
