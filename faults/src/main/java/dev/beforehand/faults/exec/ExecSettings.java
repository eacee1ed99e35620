package dev.beforehand.faults.exec;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.LivePlans;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What all the runs of one program share.
 *
 * @param command the program and its arguments
 * @param duration how long the clients call, from the first call that succeeds
 * @param patience how long with no fault and no success counts as never
 * @param rate about how many calls all clients make in a second, if not the workload's own number
 * @param concurrency how many clients each node has, if not the usual number
 * @param latency what each message takes, but for those of clients
 */
public record ExecSettings(
    List<String> command,
    Workload<?> workload,
    int nodes,
    Duration duration,
    Duration patience,
    OptionalDouble rate,
    OptionalInt concurrency,
    Duration latency,
    Topology topology) {
  /** The kinds of fault that can be applied to a program. */
  public static final Set<FaultKind> FAULTS =
      Set.copyOf(
          EnumSet.complementOf(EnumSet.of(FaultKind.SKEW, FaultKind.BANDWIDTH, FaultKind.RESET)));

  private static final int MAX_NODES = 64;
  private static final int MAX_CONCURRENCY = 100;

  public ExecSettings {
    command = List.copyOf(command);
    if (command.isEmpty()) {
      throw new InputException("the command of a node is empty");
    }
    if (nodes < 1 || nodes > MAX_NODES) {
      throw new InputException("the number of nodes must be from 1 to " + MAX_NODES);
    }
    requireUsable("duration", duration);
    requireUsable("patience", patience);
    if (rate.isPresent() && !(rate.getAsDouble() >= 0.1 && rate.getAsDouble() <= 100_000)) {
      throw new InputException("the rate must be from 0.1 to 100,000 calls a second");
    }
    if (concurrency.isPresent() && workload.timeout().isEmpty()) {
      throw new InputException("clients that wait for every answer are one for each node");
    }
    if (concurrency.orElse(1) < 1 || concurrency.orElse(1) > MAX_CONCURRENCY) {
      throw new InputException("a node's clients must be from 1 to " + MAX_CONCURRENCY);
    }
    if (latency.isNegative() || latency.multipliedBy(10).compareTo(patience) > 0) {
      throw new InputException("the latency must be from 0 to a tenth of the patience");
    }
  }

  /** Whether the nodes get time to converge after the load, and are then judged by final calls. */
  boolean converges() {
    return workload.isEventual()
        && !Client.start(workload, 0, nodes).finalCalls(workload).isEmpty();
  }

  /** Nodes that converge are written for Maelstrom's default of one. */
  int clientsPerNode() {
    return concurrency.orElse(workload.timeout().isEmpty() || converges() ? 1 : 2);
  }

  /** How long a client waits at least. Nodes that converge get Maelstrom's 5 s by default. */
  long leastTimeoutNanos() {
    return Collections.max(
            List.of(
                Duration.ofSeconds(1),
                duration.dividedBy(20),
                latency.multipliedBy(10),
                converges() ? patience.dividedBy(2) : Duration.ZERO))
        .toNanos();
  }

  /**
   * The plan of a seed. Later calls can make up for a lost message by chance, so if the nodes are
   * to converge, the load of each odd seed ends while messages are being dropped.
   */
  public List<Fault> drawPlan(Set<FaultKind> kinds, int crashes, long seed) {
    List<Fault> plan =
        new ArrayList<>(
            new LivePlans(nodes, kinds, crashes, duration.dividedBy(4)).betweenNodes(seed));
    if (converges() && seed % 2 != 0) {
      long end = duration.toNanos() + duration.toNanos() / 20;
      plan.stream()
          .filter(fault -> fault.kind() == FaultKind.PARTITION || fault.kind() == FaultKind.LOSS)
          .max(Comparator.comparingLong(Fault::durationNanos).thenComparingLong(Fault::startNanos))
          .ifPresent(
              last ->
                  plan.set(
                      plan.indexOf(last),
                      last.during(end - last.durationNanos(), last.durationNanos())));
    }
    return plan;
  }

  private static void requireUsable(String name, Duration length) {
    if (length.compareTo(Duration.ofMillis(100)) < 0 || length.compareTo(Duration.ofHours(1)) > 0) {
      throw new InputException("the " + name + " must be from 100 ms to 1 hour");
    }
  }
}
