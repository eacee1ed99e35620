package dev.beforehand.checker;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The states that a monitor can be in, over all orders of the events that share an instant. */
final class TiedOrders<M> {

  // Comparing two memories may take as long as the history so far, so that is what a state costs.
  private static final long MAX_WORK = 100_000_000;
  private static final long LEAST_COST = 200;

  /** A state within an instant, with how many of each process's events it has taken. */
  private record Partial<M>(MonitorState<M> state, List<Integer> taken) {}

  private List<MonitorState<M>> states;
  private long events;
  private long work;

  TiedOrders(Monitor<M> monitor) {
    states = List.of(MonitorState.initial(monitor));
  }

  /** Takes the events of the next instant, which are given for each process in its own order. */
  void add(List<List<CallEvent>> instant) {
    List<Partial<M>> partials =
        states.stream()
            .map(state -> new Partial<>(state, Collections.nCopies(instant.size(), 0)))
            .toList();
    int size = instant.stream().mapToInt(List::size).sum();
    for (int step = 0; step < size && work <= MAX_WORK; step++, events++) {
      List<Partial<M>> next = new ArrayList<>();
      partials.forEach(partial -> extend(partial, instant, next));
      work += (next.size() - 1) * (LEAST_COST * instant.size() + events);
      partials = next.size() == 1 ? next : next.stream().distinct().toList();
    }
    states = partials.stream().map(Partial::state).toList();
  }

  private void extend(Partial<M> from, List<List<CallEvent>> instant, List<Partial<M>> next) {
    for (int process = 0; process < instant.size(); process++) {
      int place = from.taken.get(process);
      if (place < instant.get(process).size()
          && next.size() * LEAST_COST * instant.size() <= 2 * MAX_WORK) {
        List<Integer> taken = new ArrayList<>(from.taken);
        taken.set(process, place + 1);
        boolean violated = from.state.violation(false).isPresent();
        CallEvent event = instant.get(process).get(place);
        next.add(new Partial<>(violated ? from.state : from.state.after(event), taken));
      }
    }
  }

  /** Whether every order was tried, and gives this verdict. */
  boolean allGive(Verdict verdict, boolean settled) {
    return work <= MAX_WORK
        && states.stream()
            .map(state -> state.violation(false).or(() -> state.violation(settled)))
            .allMatch(violation -> violation.isPresent() == (verdict == Verdict.VIOLATED));
  }
}
