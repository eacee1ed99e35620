package dev.beforehand.checker;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The true vector clocks of chosen events, kept so that happened-before can be answered in constant
 * time. It also counts the ordered pairs of all events.
 */
final class VectorClockIndex {
  private final VectorClockPass pass;
  // For each event, its place among the rows plus one, or 0 if it was not chosen.
  private final int[] places;
  private final List<VectorRow> rows = new ArrayList<>();
  private long orderedPairs;

  VectorClockIndex(CausalGraph graph, IntPredicate chosen) {
    pass = new VectorClockPass(graph);
    places = new int[graph.history.size()];
    pass.run(
        (event, row) -> {
          if (chosen.test(event)) {
            rows.add(row);
            places[event] = rows.size();
          }
          int own = pass.column(graph.history.process(event));
          orderedPairs += row.sum() + graph.position(event) - (own < 0 ? 0 : row.get(own));
        });
  }

  boolean covers(int event) {
    return places[event] > 0;
  }

  /** How many events of another process happened before a chosen event. */
  int known(int event, int process) {
    int column = pass.column(process);
    return column < 0 ? 0 : rows.get(places[event] - 1).get(column);
  }

  long orderedPairs() {
    return orderedPairs;
  }
}
