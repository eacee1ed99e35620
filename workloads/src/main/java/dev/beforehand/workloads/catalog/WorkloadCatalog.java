package dev.beforehand.workloads.catalog;

import dev.beforehand.checker.Property;
import dev.beforehand.checker.PropertySource;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.workloads.Workloads;
import dev.beforehand.workloads.WorkloadProperties;
import dev.beforehand.workloads.uniqueids.UniqueIds;
import java.util.List;
import java.util.Optional;

/** The built-in workloads, by the names that {@code --workload} takes. */
public final class WorkloadCatalog implements PropertySource {

  /** A workload with its name, and a line that says what its clients do. */
  public record NamedWorkload(String name, Workload<?> workload, String description) {}

  private static final List<NamedWorkload> ALL =
      List.of(
          new NamedWorkload("lock", Workloads.lock(), "Clients acquire and release a lock"),
          new NamedWorkload(
              "register", Workloads.register("0", "1"), "Clients read, write and cas registers"),
          new NamedWorkload("unique-ids", new UniqueIds(), "Clients ask for ids"),
          new NamedWorkload("global-clock", Workloads.globalClock(), "Clients ask for stamps"));

  public static List<NamedWorkload> all() {
    return ALL;
  }

  /** The workload of this name, in any letter case. */
  public static Optional<NamedWorkload> find(String name) {
    return ALL.stream().filter(one -> one.name.equalsIgnoreCase(name.strip())).findFirst();
  }

  /** What a result calls a workload: its built-in name, or else that of its class. */
  public static String nameOf(Workload<?> workload) {
    return ALL.stream()
        .filter(one -> one.workload.equals(workload))
        .map(NamedWorkload::name)
        .findFirst()
        .orElse(workload.getClass().getSimpleName());
  }

  @Override
  public List<Property> properties() {
    return ALL.stream()
        .flatMap(one -> WorkloadProperties.own(one.workload).stream())
        .distinct()
        .toList();
  }
}
