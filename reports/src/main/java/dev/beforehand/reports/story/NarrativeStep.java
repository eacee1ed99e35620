package dev.beforehand.reports.story;

import dev.beforehand.reports.order.AxisPosition;
import java.util.List;

/**
 * One line of the narrative, and one row of the space-time diagram.
 *
 * @param number from 1; a gap has none, which is 0
 * @param process whose step it is, or empty
 * @param events those that it describes, all of one process
 * @param faults what a fault did here, as sentences
 * @param change what it changes in the process's state, or the whole state if none is known before
 * @param details the further fields of its events, and what its vector clock learns
 * @param log the lines that a node logged in it
 * @param leftOut how many events a gap stands for
 */
public record NarrativeStep(
    int number,
    Topic topic,
    AxisPosition position,
    String process,
    List<Integer> events,
    String text,
    List<String> faults,
    String change,
    String details,
    List<String> log,
    int leftOut) {

  /** The most steps of a story that is read at one go. */
  public static final int MAX_STEPS = 40;

  /** What a step describes. */
  public enum Topic {
    EVENTS,
    FAULT,
    /** A lease runs out. */
    LAPSE,
    WAIT,
    /** Events that are left out. */
    GAP
  }

  /** A step that is no event. */
  static NarrativeStep note(
      Topic topic, AxisPosition at, String process, String text, int leftOut) {
    return new NarrativeStep(
        0, topic, at, process, List.of(), text, List.of(), "", "", List.of(), leftOut);
  }

  NarrativeStep numbered(int next) {
    return new NarrativeStep(
        next, topic, position, process, events, text, faults, change, details, log, leftOut);
  }

  public int firstEvent() {
    return events.get(0);
  }

  public int lastEvent() {
    return events.get(events.size() - 1);
  }
}
