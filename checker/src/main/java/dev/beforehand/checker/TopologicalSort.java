package dev.beforehand.checker;

import dev.beforehand.histories.History;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Sorts a history's events so that every cause comes before its effects, staying as close to file
 * order as it can.
 */
final class TopologicalSort {
  private TopologicalSort() {}

  /** The events in that order, or an {@link InputException} that names a cycle. */
  static int[] sort(CausalGraph graph) {
    History history = graph.history;
    int[] order = new int[history.size()];
    int placed = 0;
    int[] done = new int[history.processes().size()];
    boolean[] blocked = new boolean[done.length];
    // Events to reach. Each is needed by the next event of the process of the one below it.
    IntArrayList goals = new IntArrayList();
    for (int event = 0; event < history.size(); event++) {
      int own = history.process(event);
      if (done[own] == graph.position(event) && unplacedCause(graph, event, done) == History.NONE) {
        // Nearly always the file has the causes first.
        order[placed++] = event;
        done[own]++;
        continue;
      }
      goals.push(event);
      while (!goals.isEmpty()) {
        int process = history.process(goals.topInt());
        blocked[process] = false;
        if (done[process] > graph.position(goals.topInt())) {
          goals.popInt();
          continue;
        }
        int next = graph.timelines.get(process, done[process]);
        int cause = unplacedCause(graph, next, done);
        if (cause == History.NONE) {
          order[placed++] = next;
          done[process]++;
          continue;
        }
        blocked[process] = true;
        if (blocked[history.process(cause)]) {
          throw history.badInput(
              next,
              "causal cycle: this event comes after the one at %s, which itself comes after it"
                  .formatted(history.location(cause)));
        }
        goals.push(cause);
      }
    }
    return order;
  }

  private static int unplacedCause(CausalGraph graph, int event, int[] done) {
    for (int i = 0; i < graph.causes.count(event); i++) {
      int cause = graph.causes.get(event, i);
      if (graph.position(cause) >= done[graph.history.process(cause)]) {
        return cause;
      }
    }
    return History.NONE;
  }
}
