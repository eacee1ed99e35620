package dev.beforehand.faults.clocks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.clocks.MutableClock;
import dev.beforehand.impl.step.StepFunction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Makes the history of a clock's run: ids are calls of {@code generate}, and stamps are events. */
final class ClockHistory {
  private static final String GENERATE = "generate";

  private final ClockSubject subject;
  private final ClockLog log;
  private final @Nullable ToLongFunction<Object> times;
  // The calls that are shown and have a stamp.
  private final List<ClockCall> stamped = new ArrayList<>();
  private final Map<ClockCall, String> texts = new HashMap<>();

  ClockHistory(ClockSubject subject, ClockLog log, @Nullable ToLongFunction<Object> times) {
    this.subject = subject;
    this.log = log;
    this.times = times;
  }

  /** The history. It calls the library's comparison, and throws what that throws. */
  History build(Header header) {
    fold();
    List<ClockLog.Note> records = new ArrayList<>(log.notes);
    long folded = 0;
    for (ClockCall call : log.calls) {
      if (call.shown) {
        addEvents(call, folded, records);
      }
      folded = call.shown ? 0 : folded + 1;
    }
    records.sort(Comparator.comparingInt(ClockLog.Note::order));
    boolean exact = log.first != null && log.first.clock().detectsConcurrency();
    HistoryBuilder history =
        History.builder()
            .header(exact ? header.with(StampFields.DETECTS_CONCURRENCY, true) : header);
    for (ClockLog.Note note : records) {
      if (note.faultOrEvent() instanceof AppliedFault fault) {
        history.fault(fault);
      } else {
        history.add(((Event.Builder) note.faultOrEvent()).index((long) history.size()).build());
      }
    }
    return history.end(log.error == null ? Ending.SETTLED : Ending.failed(log.error)).build();
  }

  private MutableClock<Object> clock() {
    return requireNonNull(log.first).clock();
  }

  private void fold() {
    if (log.first == null) {
      log.calls.forEach(call -> call.shown = true);
      return;
    }
    List<ClockCall> given = log.given;
    if (subject.isGenerator()) {
      BurstFolder.showFirstRepeat(given, clock());
    } else {
      orderRaces(given);
    }
    BurstFolder.showEndsAndFalls(log.calls, clock());
    if (times != null) {
      BurstFolder.showExtremeTimes(given, times);
    }
    given.stream().filter(call -> call.shown).forEach(stamped::add);
    stamped.forEach(call -> texts.put(call, distinctText(call)));
  }

  /**
   * The calls of two threads are one process's events, so each moves back past those that it
   * overlapped and that got a larger stamp.
   */
  private void orderRaces(List<ClockCall> given) {
    List<ClockCall> racing = given.stream().filter(call -> call.kind.hasTwoThreads()).toList();
    for (int i = 1; i < racing.size(); i++) {
      for (int at = i; at > 0 && racing.get(at - 1).endOrder > racing.get(i).beginOrder; at--) {
        ClockCall first = racing.get(at - 1);
        ClockCall second = racing.get(at);
        if (clock().compare(first.given(), second.given()) != MutableClock.Order.AFTER) {
          break;
        }
        first.swapWith(second);
      }
    }
  }

  /** Stamps that print alike and compare unequal, as dates of one second do, get a number. */
  private String distinctText(ClockCall call) {
    String text = text(call.given());
    for (ClockCall other : stamped.subList(0, texts.size())) {
      String taken = requireNonNull(texts.get(other));
      if (taken.startsWith(text)
          && text(other.given()).equals(text)
          && clock().compare(other.given(), call.given()) == MutableClock.Order.EQUAL) {
        return taken;
      }
    }
    return texts.containsValue(text) ? text + " #" + texts.size() : text;
  }

  /** What the stamp prints, or its fields if it prints only the name of its class. */
  static String text(Object stamp) {
    String printed = stamp.toString();
    return printed.startsWith(stamp.getClass().getName() + "@") ? PlainValues.json(stamp) : printed;
  }

  static String instant(long nanos) {
    return Instant.EPOCH.plusNanos(nanos).toString();
  }

  private void addEvents(ClockCall call, long folded, List<ClockLog.Note> records) {
    String process = StepFunction.name(call.process);
    Event.Builder event;
    if (subject.isGenerator()) {
      String thread = call.bySecondThread ? process + "b" : process;
      Event.Builder invoke = Event.of(thread, EventType.INVOKE).f(GENERATE).time(call.beginNanos);
      records.add(
          new ClockLog.Note(
              call.beginOrder,
              call.bySecondThread ? invoke.extra(StampFields.GENERATOR, process) : invoke));
      event = Event.of(thread, call.stamp == null ? EventType.FAIL : EventType.OK).f(GENERATE);
    } else if (call.stamp == null) {
      event =
          Event.of(process, EventType.LOCAL)
              .f(
                  call.send == null
                      ? "refuses to stamp"
                      : "refuses the stamp " + texts.get(call.send));
    } else if (call.send != null) {
      event = Event.of(process, EventType.RECEIVE).message(message(call.send));
    } else {
      boolean sends = call.kind == ClockStep.Kind.SEND;
      event =
          Event.of(process, sends ? EventType.SEND : EventType.LOCAL)
              .message(sends ? message(call) : null);
    }
    event.time(call.endNanos).extra(StampFields.PHYSICAL, instant(call.physicalNanos));
    if (folded > 0) {
      event.extra(StampFields.FOLDED, folded);
    }
    if (call.stamp == null) {
      event.extra(Event.ERROR, call.refusal);
    } else {
      addStamp(call, event);
    }
    records.add(new ClockLog.Note(call.endOrder, event));
  }

  private String message(ClockCall send) {
    return "m"
        + (stamped.stream().filter(call -> call.kind == ClockStep.Kind.SEND).toList().indexOf(send)
            + 1);
  }

  private void addStamp(ClockCall call, Event.Builder event) {
    boolean numbers =
        stamped.stream().allMatch(any -> any.stamp instanceof Long || any.stamp instanceof Integer);
    Object value =
        numbers ? (Object) ((Number) call.given()).longValue() : requireNonNull(texts.get(call));
    if (subject.isGenerator()) {
      event.value(value);
    } else if (call.stamp instanceof Stamp stamp) {
      event.clock(stamp);
    } else {
      event.clock(
          value instanceof Long number && number != History.ABSENT
              ? new Stamp.Scalar(number)
              : new Stamp.Plain(value));
    }
    if (times != null) {
      event.extra(StampFields.STAMP_TIME, instant(times.applyAsLong(call.given())));
    }
    if (!subject.isOurClock() && !(subject.isGenerator() && numbers)) {
      event.extra(StampFields.COMPARED, comparisons(call));
    }
  }

  private String comparisons(ClockCall call) {
    StringBuilder row = new StringBuilder();
    for (ClockCall other : stamped) {
      row.append(
          switch (clock().compare(call.given(), other.given())) {
            case BEFORE -> '<';
            case EQUAL -> '=';
            case AFTER -> '>';
            case CONCURRENT -> '|';
          });
    }
    return row.toString();
  }
}
