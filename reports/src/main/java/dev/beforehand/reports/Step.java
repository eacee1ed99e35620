package dev.beforehand.reports;

import java.util.List;

/**
 * One line of the narrative, and one row of the space-time diagram.
 *
 * @param number from 1; a gap has none, which is 0
 * @param process whose step it is, or empty
 * @param events those that it tells, all of one process
 * @param faults what a fault did here, as sentences
 * @param before the process's state until now, where this step changes it and it is known
 * @param after its state from now on, where this step changes it
 */
record Step(
    int number,
    Kind kind,
    Moment moment,
    String process,
    List<Integer> events,
    String text,
    List<String> faults,
    String before,
    String after) {

  /** What a step tells of. */
  enum Kind {
    EVENTS,
    FAULT,
    LAPSE,
    WAIT,
    /** Events that are left out. */
    GAP
  }

  /** A step that is no event. */
  static Step aside(Kind kind, Moment moment, String process, String clause) {
    return new Step(0, kind, moment, process, List.of(), Words.sentence(clause), List.of(), "", "");
  }

  Step numbered(int next) {
    return new Step(next, kind, moment, process, events, text, faults, before, after);
  }

  /** The change of state, or nothing. */
  String change(String arrow) {
    return before.isEmpty() ? after : before + " " + arrow + " " + after;
  }
}
