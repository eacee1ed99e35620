package dev.beforehand.impl;

import dev.beforehand.histories.Stamp;
import java.util.List;

/**
 * The whole state of one process between steps: the protocol's own, and what the runtime keeps for
 * it. It is an immutable value, if the protocol's state is one.
 *
 * @param state the protocol's own state
 * @param clock the stamp of the latest event, which stays 0 for a protocol without a clock
 * @param timers the names of the timers that are set, sorted
 * @param client where its client is in the workload
 */
public record ProcessState(
    Object state, Stamp clock, Phase phase, List<String> timers, Client client) {
  /** A process that has not started. */
  public static final ProcessState UNSTARTED =
      new ProcessState("unstarted", new Stamp.Scalar(0), Phase.DOWN, List.of(), Client.NONE);

  /** What the process's client is doing, or {@code DOWN} if the process is not running. */
  public enum Phase {
    IDLE,
    WAITING,
    HOLDING,
    DOWN
  }
}
