package dev.beforehand.faults.clocks;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that happened in one run of a clock, before it is folded into a history. */
final class ClockLog {
  /** A fault or an event that is no call, at its place among the calls. */
  record Note(int order, Object faultOrEvent) {}

  /** The calls that have ended, in the order of their ends. */
  final List<ClockCall> calls = new ArrayList<>();

  /** Those that got a stamp, and why each of the others did not. */
  final List<ClockCall> given = new ArrayList<>();

  final List<String> refusals = new ArrayList<>();

  final List<Note> notes = new ArrayList<>();

  /** The first clock that started, which compares the stamps of all. */
  ClockSubject.@Nullable Started first;

  /** What the code under test did wrong, if that stopped the run. */
  @Nullable String error;

  /** Whether that was a call that did not return. */
  boolean neverEnded;

  private int order;

  int nextOrder() {
    return order++;
  }

  void note(Object faultOrEvent) {
    notes.add(new Note(nextOrder(), faultOrEvent));
  }
}
