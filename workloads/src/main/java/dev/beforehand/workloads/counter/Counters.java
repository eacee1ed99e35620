package dev.beforehand.workloads.counter;

import dev.beforehand.checker.Property;
import dev.beforehand.workloads.WorkloadDefinition;
import java.util.List;

/**
 * The workloads of a counter that starts at 0. Clients call {@code add} with a {@code Long}, and
 * {@code read}, which returns a whole number. Each is also judged for {@code progress}.
 */
public final class Counters {

  // Maelstrom's ranges. The first few differ, and no two of them add up to a third.
  private static final List<Long> INCREMENTS = List.of(1L, 2L, 4L, 3L, 0L);
  private static final List<Long> DELTAS = List.of(1L, -2L, 4L, -5L, 2L, -3L, 3L, -1L, 0L, -4L);

  private static final Property FINAL_SUM = new FinalSum();
  private static final WorkloadDefinition<?> G_COUNTER =
      new AddingClients(INCREMENTS, FINAL_SUM, true);
  private static final WorkloadDefinition<?> PN_COUNTER =
      new AddingClients(DELTAS, FINAL_SUM, true);
  private static final WorkloadDefinition<?> COUNTER =
      new AddingClients(List.of(1L), new CounterBounds(), false);

  private Counters() {}

  /** Adds of 0 to 4. Only final reads are judged, for {@code final-sum}. */
  public static WorkloadDefinition<?> gCounter() {
    return G_COUNTER;
  }

  /** Adds of -5 to 4. Only final reads are judged, for {@code final-sum}. */
  public static WorkloadDefinition<?> pnCounter() {
    return PN_COUNTER;
  }

  /** Adds of 1, as in Jepsen. No read may be stale: each is judged for {@code counter-bounds}. */
  public static WorkloadDefinition<?> counter() {
    return COUNTER;
  }
}
