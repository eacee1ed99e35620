package dev.beforehand.workloads;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.Optional;

/** Finds the properties that a workload brings. */
public final class WorkloadProperties {

  private WorkloadProperties() {}

  public static List<Property> own(Workload<?> workload) {
    return workload instanceof WorkloadDefinition<?> definition
        ? definition.ownProperties()
        : List.of();
  }

  /** The workload's own property of this name, in any letter case. */
  public static Optional<Property> own(Workload<?> workload, String name) {
    return own(workload).stream()
        .filter(property -> property.name().equalsIgnoreCase(name.strip()))
        .findFirst();
  }

  /**
   * The workload's own property of this name, or else the built-in one.
   *
   * @throws dev.beforehand.histories.InputException if there is neither
   */
  public static Property named(Workload<?> workload, String name) {
    return own(workload, name).orElseGet(() -> Checker.property(name));
  }
}
