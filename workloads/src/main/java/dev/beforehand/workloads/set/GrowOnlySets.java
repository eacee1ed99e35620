package dev.beforehand.workloads.set;

import dev.beforehand.workloads.WorkloadDefinition;
import java.util.List;

/** The workload of a set to which clients only add. */
public final class GrowOnlySets {

  private static final WorkloadDefinition<?> G_SET =
      new ElementWorkload(
          new ElementWire("add", "element", "value", false),
          List.of(new NoLostElement("no-lost-element", "add", "element", "added")),
          false);

  private GrowOnlySets() {}

  /**
   * Clients call {@code add} with a {@code Long} that is never added again, and {@code read}, which
   * returns a collection of all elements. Reads may be stale, but for each client's final one. It
   * is judged for {@code no-lost-element} and {@code progress}.
   */
  public static WorkloadDefinition<?> gSet() {
    return G_SET;
  }
}
