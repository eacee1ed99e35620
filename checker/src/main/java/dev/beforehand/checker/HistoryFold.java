package dev.beforehand.checker;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.RealTimeOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges a history by a {@link Monitor}. */
final class HistoryFold<M> {

  private static final int MAX_WITNESSES = 12;

  /** A call's invocation or end, with the number of its event. */
  private record Placed(int event, Operation call) {}

  private final Monitor<M> monitor;
  private final Analysis analysis;
  private final History history;

  HistoryFold(Monitor<M> monitor, Analysis analysis) {
    this.monitor = monitor;
    this.analysis = analysis;
    this.history = analysis.history();
  }

  Finding finding() {
    List<Placed> events = new ArrayList<>();
    for (Operation call : analysis.operations()) {
      if (monitor.judges(call.f())) {
        events.add(new Placed(call.invoke(), call));
        if (call.end() != History.NONE) {
          events.add(new Placed(call.end(), call));
        }
      }
    }
    events.sort(Comparator.comparingInt(Placed::event));
    if (!monitor.usesOrder() || events.isEmpty()) {
      return fold(events);
    }
    Optional<RealTimeOrder> order = analysis.realTime();
    return order.isPresent()
        ? foldInOrder(events, order.get())
        : Finding.unknown("it needs the order in real time, but " + analysis.whyNoRealTime());
  }

  /** Events of different processes at one instant may have come in any order. */
  private Finding foldInOrder(List<Placed> events, RealTimeOrder order) {
    events.sort(Comparator.comparingLong(one -> order.at(one.event)));
    Finding finding = fold(events);
    Map<Long, Map<Integer, List<CallEvent>>> instants = new LinkedHashMap<>();
    for (Placed one : events) {
      instants
          .computeIfAbsent(order.at(one.event), any -> new HashMap<>(2))
          .computeIfAbsent(history.process(one.event), any -> new ArrayList<>(1))
          .add(callEvent(one));
    }
    if (finding.verdict() == Verdict.UNKNOWN
        || instants.values().stream().allMatch(instant -> instant.size() == 1)) {
      return finding;
    }
    TiedOrders<M> orders = new TiedOrders<>(monitor);
    instants.values().forEach(instant -> orders.add(List.copyOf(instant.values())));
    return orders.allGive(finding.verdict(), isSettled())
        ? finding
        : Finding.unknown(
            "the verdict may depend on the order of events that have the same time; record finer"
                + " times, or an index");
  }

  private boolean isSettled() {
    return history.ending().state() == Ending.State.SETTLED;
  }

  private Finding fold(List<Placed> events) {
    MonitorState<M> state = MonitorState.initial(monitor);
    for (int i = 0; i < events.size(); i++) {
      try {
        state = state.after(callEvent(events.get(i)));
      } catch (InputException e) {
        throw history.badInput(events.get(i).event, String.valueOf(e.getMessage()));
      }
      Optional<String> violation = state.violation(false);
      if (violation.isPresent()) {
        return violated(violation.get(), state, events.subList(0, i + 1));
      }
    }
    boolean settled = isSettled();
    Optional<String> violation = state.violation(settled);
    if (violation.isPresent()) {
      return violated(violation.get(), state, events);
    }
    return analysis.mayLackEvents()
        ? Finding.unknown("the history was cut short, and a violation may be in the lost part")
        : state.whyUntested(settled).map(Finding::untested).orElse(Finding.holds());
  }

  private Finding violated(String summary, MonitorState<M> state, List<Placed> events) {
    List<Integer> marked =
        events.stream()
            .filter(one -> state.isWitness(callEvent(one)))
            .limit(MAX_WITNESSES)
            .map(Placed::event)
            .toList();
    int last = events.isEmpty() ? history.size() - 1 : events.get(events.size() - 1).event;
    return Finding.violated(
        new Violation(
            monitor.name(),
            summary,
            new Witness.Events(marked.isEmpty() ? List.of(last) : marked)));
  }

  private CallEvent callEvent(Placed placed) {
    Operation call = placed.call;
    CallEvent invoke =
        CallEvent.invoke(
            history.processName(call.invoke()),
            call.f(),
            call.key(),
            history.value(call.invoke()),
            call.isFinal(history));
    if (placed.event == call.invoke()) {
      return invoke;
    }
    boolean crashed = call.outcome() == Operation.Outcome.CRASHED;
    return invoke.end(
        crashed ? EventType.INFO : history.type(placed.event), history.value(placed.event));
  }
}
