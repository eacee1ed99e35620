package dev.beforehand.reports.diagram;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.story.HoldSpan;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.LegendSymbol;
import dev.beforehand.reports.svg.TextStyle;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bar in a timeline: an operation, a hold, a lease or a fault.
 *
 * @param lane or {@link #FAULTS}
 * @param until none if it has no end
 * @param step the number of the step that describes it, or 0
 */
record TimelineBar(
    int lane,
    LegendSymbol symbol,
    AxisPosition from,
    @Nullable AxisPosition until,
    String label,
    int step,
    boolean culprit) {
  /** The lane above the processes. */
  static final int FAULTS = -1;

  private static final int MAX_LABEL = 260;

  /** The faults, operations, holds and leases that the view shows. */
  static List<TimelineBar> of(ViolationView view) {
    List<TimelineBar> bars = new ArrayList<>();
    for (FaultSpan span : view.faults) {
      int step = view.number(span);
      String label = caption(step, TextStyle.PLAIN.fit(span.clause(), 2 * MAX_LABEL));
      AxisPosition until = view.outlastsHistory(span) ? null : span.end();
      bars.add(new TimelineBar(FAULTS, LegendSymbol.FAULT, span.from(), until, label, step, false));
    }
    view.excerpt.operations.stream()
        .filter(call -> !view.history.hasMessages() || !call.f().equals(Event.RELEASE))
        .forEach(call -> bars.add(of(view, call)));
    boolean severalLocks =
        view.holds.stream().map(span -> span.hold().request().key()).distinct().count() > 1;
    for (HoldSpan span : view.holds) {
      String key = span.hold().request().key();
      int grant = span.hold().grant();
      int lane = view.excerpt.lane(grant);
      long token = view.history.token(grant);
      String label =
          "holds"
              + (severalLocks && key != null ? " " + Wording.name(key) : "")
              + (span.hold().shared() ? ", shared" : "")
              + (token == History.ABSENT ? "" : ", token " + token);
      int step = view.number(grant);
      boolean blamed = view.explanation.blames(span.hold());
      AxisPosition until = unlessHistoryEnd(view, span.until());
      bars.add(new TimelineBar(lane, LegendSymbol.HOLD, span.from(), until, label, step, blamed));
      if (span.leaseEnd() != null) {
        AxisPosition called = view.order.position(span.hold().request().invoke());
        // What is left of a lease after its release says nothing.
        AxisPosition end = unlessHistoryEnd(view, span.expiry().orElse(span.until()));
        String note = span.expiry().isPresent() ? span.expiryLabel() : "";
        bars.add(new TimelineBar(lane, LegendSymbol.LEASE, called, end, note, step, false));
      }
    }
    view.excerpt.events.stream()
        .filter(
            event ->
                !view.history.hasMessages()
                    && view.sentences.is(event, EventType.LOCAL, Event.ELECTED))
        .forEach(elected -> bars.add(term(view, elected)));
    bars.sort(Comparator.comparingInt(TimelineBar::tier));
    return bars;
  }

  private static TimelineBar of(ViolationView view, Operation call) {
    History history = view.history;
    boolean instant = call.outcome() == Operation.Outcome.OPEN && call.f().equals(Event.RELEASE);
    LegendSymbol symbol =
        switch (call.outcome()) {
          case OK -> LegendSymbol.OPERATION;
          case FAIL -> view.sentences.isRefused(call) ? LegendSymbol.REFUSED : LegendSymbol.FAILED;
          default -> instant ? LegendSymbol.OPERATION : LegendSymbol.UNSURE;
        };
    String given = view.explanation.labels.get(call.invoke());
    String label = given == null ? view.sentences.label(call) : Wording.value(given);
    label = TextStyle.PLAIN.fit(label, MAX_LABEL);
    if (symbol == LegendSymbol.FAILED || symbol == LegendSymbol.REFUSED) {
      label += ": " + symbol.css();
    } else if (call.outcome() == Operation.Outcome.OPEN && !instant) {
      label += ": unanswered";
    }
    int step = view.number(view.excerpt.shows(call.invoke()) ? call.invoke() : call.end());
    AxisPosition from = view.order.position(call.invoke());
    // A call that a crash cut off may still take effect, but a process that is down waits no more.
    boolean endless =
        symbol == LegendSymbol.UNSURE
            && !(call.outcome() == Operation.Outcome.CRASHED && history.hasMessages());
    AxisPosition until = endless ? null : instant ? from : view.order.position(call.end());
    boolean culprit =
        view.explanation.overlap == null
            && (view.isCulprit(call.invoke()) || view.isCulprit(call.end()));
    symbol = call.invoke() == view.explanation.stuck ? LegendSymbol.STUCK : symbol;
    int lane = view.excerpt.lane(call.invoke());
    return new TimelineBar(lane, symbol, from, until, caption(step, label), step, culprit);
  }

  /** From a candidate's election until it steps down, stops or crashes. */
  private static TimelineBar term(ViolationView view, int elected) {
    int end = elected;
    while (end != History.NONE
        && view.history.type(end) != EventType.CRASH
        && !view.sentences.is(end, EventType.LOCAL, Event.STEP_DOWN)
        && !view.sentences.is(end, EventType.LOCAL, Event.WITHDRAW)) {
      end = view.order.analysis.graph().next(end);
    }
    return new TimelineBar(
        view.excerpt.lane(elected),
        LegendSymbol.TERM,
        view.order.position(elected),
        unlessHistoryEnd(view, view.order.position(end)),
        "leads",
        view.number(elected),
        view.isCulprit(elected));
  }

  private static @Nullable AxisPosition unlessHistoryEnd(
      ViolationView view, AxisPosition position) {
    return position.equals(view.order.end()) ? null : position;
  }

  private static String caption(int step, String text) {
    return (step == 0 ? "" : step + ". ") + text;
  }

  /** This bar with no end if it lasts past the time, so that it does not seem to end there. */
  TimelineBar openAfter(long time) {
    return until == null || until.time() <= time
        ? this
        : new TimelineBar(lane, symbol, from, null, label, step, culprit);
  }

  /** In a lane, operations lie above holds, and holds above leases. */
  int tier() {
    return symbol == LegendSymbol.LEASE ? 2 : symbol == LegendSymbol.HOLD ? 1 : 0;
  }

  /** Whether it is filled in a dark colour, so that a label on it must be light. */
  boolean isSolid() {
    return symbol == LegendSymbol.STUCK || symbol == LegendSymbol.REFUSED;
  }

  TextStyle style() {
    return culprit ? TextStyle.BLAMED : isSolid() ? TextStyle.NAME : TextStyle.PLAIN;
  }

  /** The width in which its label fits. */
  double labelWidth() {
    return label.isEmpty() ? 0 : style().width(label) + 12;
  }
}
