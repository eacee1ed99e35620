package dev.beforehand.reports.browse;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.story.HoldSpan;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A stretch of a history in which one process holds a lock, waits, is down or suffers a fault.
 *
 * @param kind the class by which it is drawn
 * @param from the place at which it begins
 * @param until the place at which it is over
 * @param words what the state bar says of the process meanwhile
 */
record ProcessCondition(String process, String kind, double from, double until, String words) {

  /** Tells whether a stretch between two places is wanted. */
  interface PlaceFilter {
    boolean test(double from, double until);
  }

  /** The conditions of the whole history that pass the filter. */
  static List<ProcessCondition> of(StoryView storyView, PlaceFilter wanted) {
    DisplayOrder order = storyView.order;
    List<ProcessCondition> all = new ArrayList<>();
    for (LockLog lock : order.locks) {
      for (Hold hold : lock.holds()) {
        if (wanted.test(order.place(hold.grant()), order.position(hold.end()).place())) {
          addHold(all, order, lock, storyView.mainView.explanation.span(hold));
        }
      }
    }
    for (Operation call : order.operations) {
      double from = order.place(call.invoke());
      double until = order.position(call.end()).place();
      if (wanted.test(from, until)
          && !(call.f().equals(Event.RELEASE) && call.end() == History.NONE)) {
        String words =
            call.f().equals(Event.ACQUIRE)
                ? "waits for " + Wording.value(Phrases.lock(call.key()))
                : "waits for its " + Wording.name(call.f());
        all.add(
            new ProcessCondition(
                order.history.processName(call.invoke()), "pending", from, until, words));
      }
    }
    Set<String> processes = Set.copyOf(order.history.processes());
    for (FaultSpan span : storyView.faults) {
      AppliedFault fault = span.fault();
      if (span.until() != null && wanted.test(span.from().place(), span.end().place())) {
        String words = fault.isPause() ? "is paused" : "is under " + Wording.name(fault.kind());
        fault.targets().stream()
            .filter(processes::contains)
            .forEach(
                name ->
                    all.add(
                        new ProcessCondition(
                            name, "fault", span.from().place(), span.end().place(), words)));
      }
    }
    downtimes(order).stream().filter(down -> wanted.test(down.from, down.until)).forEach(all::add);
    return all;
  }

  private static void addHold(
      List<ProcessCondition> all, DisplayOrder order, LockLog lock, HoldSpan span) {
    Hold hold = span.hold();
    String name = order.history.processName(hold.grant());
    double from = span.from().place();
    double until = span.until().place();
    all.add(
        new ProcessCondition(
            name, "hold", from, until, "holds " + Wording.value(lock.name()) + Phrases.mode(hold)));
    String lapse =
        span.expiresWhileWaiting() ? "its lease may have run out" : "its lease has run out";
    span.expiry()
        .ifPresent(
            end ->
                all.add(
                    new ProcessCondition(
                        name, "lapse", Math.max(from, end.place()), until, lapse)));
  }

  private static List<ProcessCondition> downtimes(DisplayOrder order) {
    List<ProcessCondition> all = new ArrayList<>();
    for (int event = 0; event < order.size(); event++) {
      if (order.history.type(event) == EventType.CRASH) {
        double back = order.position(order.analysis.graph().next(event)).place();
        all.add(
            new ProcessCondition(
                order.history.processName(event), "down", order.place(event), back, "is down"));
      }
    }
    return all;
  }
}
