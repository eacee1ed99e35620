package dev.beforehand.workloads.catalog;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.PropertySource;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.workloads.Workloads;
import dev.beforehand.workloads.WorkloadDefinition;
import dev.beforehand.workloads.WorkloadProperties;
import dev.beforehand.workloads.broadcast.Broadcasts;
import dev.beforehand.workloads.counter.Counters;
import dev.beforehand.workloads.echo.Echo;
import dev.beforehand.workloads.linkv.LinKv;
import dev.beforehand.workloads.set.GrowOnlySets;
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
          new NamedWorkload("register", new LinKv(), "Clients read, write and cas registers"),
          new NamedWorkload("lin-kv", new LinKv(), "Maelstrom's name for register"),
          new NamedWorkload("echo", new Echo(), "Clients send payloads, and get them back"),
          new NamedWorkload("unique-ids", new UniqueIds(), "Clients ask for ids"),
          new NamedWorkload(
              "broadcast",
              Broadcasts.unordered(),
              "Clients broadcast messages, and read those delivered"),
          new NamedWorkload(
              "causal-broadcast", Broadcasts.causal(), "The same, delivered in causal order"),
          new NamedWorkload(
              "total-order-broadcast",
              Broadcasts.totalOrder(),
              "The same, delivered in one order everywhere"),
          new NamedWorkload("g-set", GrowOnlySets.gSet(), "Clients add to a set, and read it"),
          new NamedWorkload("set", GrowOnlySets.gSet(), "Jepsen's name for g-set"),
          new NamedWorkload(
              "g-counter", Counters.gCounter(), "Clients add to a counter, which must converge"),
          new NamedWorkload("pn-counter", Counters.pnCounter(), "The same, with negative adds too"),
          new NamedWorkload(
              "counter", Counters.counter(), "Jepsen's counter, of which no read may be stale"),
          new NamedWorkload("global-clock", Workloads.globalClock(), "Clients ask for stamps"));

  public static List<NamedWorkload> all() {
    return ALL;
  }

  /**
   * The workload of this name, in any letter case.
   *
   * @throws InputException if it is one of Maelstrom's or Jepsen's that Beforehand lacks
   */
  public static Optional<NamedWorkload> find(String name) {
    UnsupportedWorkloads.refuse(name);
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

  @Override
  public Optional<String> advice(Analysis analysis) {
    List<String> options =
        ALL.stream()
            .filter(
                one -> one.workload instanceof WorkloadDefinition<?> own && own.resembles(analysis))
            .map(NamedWorkload::name)
            .toList();
    return options.isEmpty()
        ? UnsupportedWorkloads.recognize(analysis)
        : Optional.of(
            "name the workload of these operations: give --workload "
                + String.join(" or ", options));
  }
}
