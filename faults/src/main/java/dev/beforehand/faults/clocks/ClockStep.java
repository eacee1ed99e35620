package dev.beforehand.faults.clocks;

import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.step.StepFunction;

/**
 * One step of a clock's run. Any sublist of steps is a run too.
 *
 * @param peer for a receipt, the sender; otherwise 0
 * @param amount a number of calls or of nanoseconds, as its kind says
 */
public record ClockStep(Kind kind, int process, int peer, long amount) {
  /** What a step does. */
  public enum Kind {
    /** Asks for this many stamps, within one tick unless the clock waits for the next. */
    STAMP,
    /** Asks for a stamp and sends it to the other processes. */
    SEND,
    /** Receives the peer's latest message this many times. */
    RECEIVE,
    /** Receives the peer's first message, which may be from far behind. */
    RECEIVE_OLDEST,
    /** Two threads ask at the same time, for this many stamps each. */
    CONTEND,
    /** One thread is held up this long just after it has read the time, and then another asks. */
    RACE,
    /**
     * The same, but where threads share the clock, the first receives the peer's latest message.
     */
    RECEIVE_RACE,
    /** This much time passes for all processes. */
    WAIT,
    /** The process's physical clock is set forward by this much, or back if it is negative. */
    SET_CLOCK,
    /** The process's physical clock stands still for this long from now on. */
    STAND_STILL,
    /** The process crashes, and is back this much later. */
    RESTART;

    boolean hasTwoThreads() {
      return this == CONTEND || isRace();
    }

    /** Whether a thread is held up. */
    public boolean isRace() {
      return this == RACE || this == RECEIVE_RACE;
    }

    /** Whether the amount is a length of time. */
    public boolean isTimed() {
      return compareTo(RACE) >= 0;
    }
  }

  static ClockStep of(Kind kind, int process, long amount) {
    return new ClockStep(kind, process, 0, amount);
  }

  public ClockStep withAmount(long other) {
    return new ClockStep(kind, process, peer, other);
  }

  /**
   * The step as a clause.
   *
   * @param noun "id" or "stamp"
   * @param named whether to name the process, as where there are several
   */
  String describe(String noun, boolean named) {
    String name = StepFunction.name(process);
    String clock = named ? name + "'s clock" : "the clock";
    String length = Durations.format(Math.abs(amount));
    return switch (kind) {
      case STAMP -> (named ? name + " takes " : "") + TextFormat.count(amount, noun);
      case SEND -> name + " sends";
      case RECEIVE ->
          name
              + " receives from "
              + StepFunction.name(peer)
              + (amount > 1 ? " " + TextFormat.count(amount, "time") : "");
      case RECEIVE_OLDEST -> name + " receives " + StepFunction.name(peer) + "'s first message";
      case CONTEND ->
          "two threads%s take %s each"
              .formatted(named ? " of " + name : "", TextFormat.count(amount, noun));
      case RACE, RECEIVE_RACE ->
          "a thread%s is held up for %s just after it reads the time, and another overtakes it"
              .formatted(named ? " of " + name : "", length);
      case WAIT -> length + " pass" + (length.startsWith("1 ") ? "es" : "");
      case SET_CLOCK -> clock + (amount < 0 ? " goes back " : " goes forward ") + length;
      case STAND_STILL -> clock + " stands still for " + length;
      case RESTART -> (named ? name + " restarts" : "a restart") + " after " + length;
    };
  }
}
