package dev.beforehand.explore.scope;

import static dev.beforehand.histories.util.TextFormat.count;

import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Traits;

/** A quantity that limits the runs of a scope. The last five are durations in nanoseconds. */
public enum Bound {
  PROCESSES("processes"),
  /** The requests of each process. */
  REQUESTS("requests"),
  /** The requests of all processes together. */
  TOTAL_REQUESTS("requests"),
  /** The faults of all kinds together. */
  FAULTS("faults"),
  /** The processes that are down at one time. */
  CRASHES("crashes"),
  /** The application messages and local events. */
  APP_MESSAGES("application messages"),
  /**
   * The timers that fire while something else is obliged to happen, or while no client waits. In
   * discrete time, all timers.
   */
  EARLY_TIMERS("early timers"),
  /** The other timers that fire in a row with no answer to any client. */
  TIMEOUTS("timeouts"),
  /** The longest step of time. A scope that has one is in discrete time. */
  TICK("tick"),
  MAX_DELAY("delay"),
  MAX_HOLD("hold"),
  /** How long nothing may happen at first. Only a protocol that reads the time can tell. */
  IDLE_START("idle start"),
  HORIZON("horizon");

  /** What is bounded, as a noun. */
  public final String noun;

  Bound(String noun) {
    this.noun = noun;
  }

  /** This bound at a value, in words. */
  public String describe(long value) {
    return switch (this) {
      case PROCESSES -> value + " processes";
      case REQUESTS ->
          value == Traits.UNBOUNDED ? "any number of requests" : count(value, "request") + " each";
      case TOTAL_REQUESTS -> atMost(value, "request") + " in all";
      case FAULTS -> atMost(value, "fault");
      case CRASHES -> "at most " + value + " down at a time";
      case APP_MESSAGES -> atMost(value, "application message");
      case EARLY_TIMERS -> atMost(value, "early timer");
      case TIMEOUTS -> atMost(value, "timeout") + " in a row";
      case TICK -> "a tick of " + Durations.format(value);
      case MAX_DELAY -> value == 0 ? "no delays" : "delays of at most " + Durations.format(value);
      case MAX_HOLD -> "holds of at most " + Durations.format(value);
      case IDLE_START ->
          value == 0 ? "no idle start" : "an idle start of at most " + Durations.format(value);
      case HORIZON -> "a horizon of " + Durations.format(value);
    };
  }

  private static String atMost(long value, String noun) {
    return value == 0 ? "no " + noun + "s" : "at most " + count(value, noun);
  }
}
