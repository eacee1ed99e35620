package dev.beforehand.workloads.broadcast;

import dev.beforehand.checker.Property;
import dev.beforehand.workloads.WorkloadDefinition;
import dev.beforehand.workloads.set.ElementWire;
import dev.beforehand.workloads.set.ElementWorkload;
import dev.beforehand.workloads.set.NoLostElement;
import java.util.List;

/**
 * The workloads of broadcast. Clients call {@code broadcast} with a {@code Long} that is never sent
 * again, and {@code read}, which returns the messages that their node has delivered. Each is judged
 * for {@code delivery}, that every message is in every final read, and for {@code progress}.
 */
public final class Broadcasts {

  static final String BROADCAST = "broadcast";

  private static final ElementWire WIRE = new ElementWire(BROADCAST, "message", "messages", true);
  private static final Property DELIVERY =
      new NoLostElement("delivery", BROADCAST, "message", BROADCAST);
  private static final WorkloadDefinition<?> UNORDERED =
      new ElementWorkload(WIRE, List.of(DELIVERY), false);
  private static final WorkloadDefinition<?> CAUSAL =
      new ElementWorkload(WIRE, List.of(new CausalOrder(), DELIVERY), true);
  private static final WorkloadDefinition<?> TOTAL_ORDER =
      new ElementWorkload(WIRE, List.of(new TotalOrder(), DELIVERY), true);

  private Broadcasts() {}

  /** A read returns any collection. */
  public static WorkloadDefinition<?> unordered() {
    return UNORDERED;
  }

  /** A read returns a list in the order of delivery, which is judged for {@code causal-order}. */
  public static WorkloadDefinition<?> causal() {
    return CAUSAL;
  }

  /** A read returns a list in the order of delivery, which is judged for {@code total-order}. */
  public static WorkloadDefinition<?> totalOrder() {
    return TOTAL_ORDER;
  }
}
