package dev.beforehand.faults.run;

import java.util.List;
import java.util.Map;

/**
 * What the simulator counted during a run, whether or not it recorded all of it.
 *
 * @param sends how many messages of each kind were sent
 * @param timers one for each timer of each process
 */
public record RunCounts(int events, Map<String, Integer> sends, List<TimerCount> timers) {

  /** The longest that a timer was set to, unless that meant never, and how often it ran out. */
  public record TimerCount(String name, long longestNanos, long fired) {}
}
