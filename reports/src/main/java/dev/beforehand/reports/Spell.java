package dev.beforehand.reports;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fault, placed among the events.
 *
 * @param until when it healed, or the end of the history; none for a fault of one instant
 */
record Spell(AppliedFault fault, Moment from, @Nullable Moment until) {
  // How far from a fault's record the events that it touched are sought.
  private static final int MAX_REACH = 20_000;

  /** All faults, in the order of their beginnings. */
  static List<Spell> of(Chronicle chronicle) {
    return chronicle.history.faults().stream()
        .map(placed -> new Spell(placed.fault(), from(chronicle, placed), until(chronicle, placed)))
        .sorted(Comparator.comparing(Spell::from))
        .toList();
  }

  private static Moment from(Chronicle chronicle, History.PlacedFault placed) {
    Long time = placed.fault().time();
    Moment recorded = recorded(chronicle, placed.position());
    if (time == null || !chronicle.hasTimes()) {
      return recorded;
    }
    // Where events have the same time as the fault, only the file says which came first.
    return time == recorded.time() ? recorded : chronicle.after(time);
  }

  private static @Nullable Moment until(Chronicle chronicle, History.PlacedFault placed) {
    Long time = placed.fault().until();
    if (time != null && chronicle.hasTimes()) {
      Moment from = from(chronicle, placed);
      return new Moment(Math.max(from.place(), chronicle.before(time).place()), time);
    }
    return placed.healed() == History.NONE ? null : recorded(chronicle, placed.healed());
  }

  /** The moment of a record that stands after this many events. */
  private static Moment recorded(Chronicle chronicle, int position) {
    Moment next = chronicle.of(position < chronicle.size() ? position : History.NONE);
    return new Moment(next.place() - 0.5, next.time());
  }

  /** The events that show the fault: those of its message, or else its victim's around its ends. */
  List<Integer> events(Chronicle chronicle) {
    History history = chronicle.history;
    int start = (int) Math.ceil(from.place());
    IntPredicate struck = event -> fault.targets().isEmpty() || struck(history.processName(event));
    String message = fault.message();
    if (message != null) {
      return between(chronicle, start - MAX_REACH, start + 1)
          .filter(event -> history.type(event) == EventType.SEND || struck.test(event))
          .filter(event -> message.equals(history.event(event).message()))
          .boxed()
          .toList();
    }
    return IntStream.of(start, (int) Math.ceil(last().place()))
        .flatMap(place -> between(chronicle, place, place + MAX_REACH).filter(struck).limit(1))
        .boxed()
        .toList();
  }

  private static IntStream between(Chronicle chronicle, int from, int to) {
    return IntStream.range(Math.max(0, from), Math.min(chronicle.size(), to)).map(chronicle::at);
  }

  boolean struck(String process) {
    return fault.targets().contains(process);
  }

  Moment last() {
    return until == null ? from : until;
  }

  /** Whether events tell of it, so that it needs no step or band of its own. */
  boolean isToldByEvents(History history) {
    boolean stops = fault.kind().equals("crash") || fault.kind().equals("restart");
    return history.hasMessages()
        && (fault.message() != null
            || (stops && !Collections.disjoint(fault.targets(), history.processes())));
  }

  /** What happened, as a clause. */
  String clause() {
    if (!fault.detail().isBlank() && !fault.detail().equals(fault.kind())) {
      return Words.clip(fault.detail(), 240);
    }
    String victims = Words.list(fault.targets().stream().map(Words::process).toList());
    return (Words.name(fault.kind()) + " struck " + victims).strip();
  }
}
