package dev.beforehand.workloads;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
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

  /** Whether each read of a history that returns something returns a value of this type. */
  public static boolean readsReturn(Analysis analysis, Class<?> type) {
    return analysis.operations().stream()
        .filter(call -> call.isOk() && call.f().equals(Event.READ))
        .map(call -> analysis.history().value(call.end()))
        .allMatch(value -> value == null || type.isInstance(value));
  }
}
