package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * One fault on a lock's clients or servers.
 *
 * @param client the client that it affects, or {@link Fault#ANY}
 * @param server the server that restarts, or whose links it affects, or {@link Fault#ANY}
 * @param directions upstream are requests, downstream replies
 * @param latency for a delay, how much
 */
record LockFault(
    FaultKind kind, int client, int server, Set<ToxicDirection> directions, Duration latency) {
  static final Set<ToxicDirection> BOTH_WAYS =
      Set.of(ToxicDirection.UPSTREAM, ToxicDirection.DOWNSTREAM);

  static LockFault of(FaultKind kind, int client, int server) {
    return new LockFault(kind, client, server, BOTH_WAYS, Duration.ZERO);
  }

  /** Whether the fault is on the link from this client to this server. */
  boolean covers(int from, int to) {
    return (client == Fault.ANY || client == from) && (server == Fault.ANY || server == to);
  }

  /** Whether the fault stops all traffic of its client, in a run with so many servers. */
  boolean cutsOff(int servers) {
    return kind != FaultKind.DELAY
        && directions.equals(BOTH_WAYS)
        && (server == Fault.ANY || servers == 1);
  }

  /** The record of this fault, in a run with so many servers. */
  AppliedFault applied(long time, long until, int servers) {
    String who = client == Fault.ANY ? "every client" : StepFunction.name(client);
    String where =
        servers == 1 ? "the server" : server == Fault.ANY ? "the servers" : "server " + server;
    String traffic =
        directions.size() == 2
            ? "traffic between %s and %s was".formatted(who, where)
            : directions.contains(ToxicDirection.UPSTREAM)
                ? "requests from %s to %s were".formatted(who, where)
                : "replies from %s to %s were".formatted(where, who);
    String length = " for " + Durations.format(until - time);
    String detail =
        switch (kind) {
          case DELAY -> traffic + " delayed by " + Durations.format(latency.toNanos()) + length;
          case PARTITION -> traffic + " held back" + length;
          case LOSS -> traffic + " lost" + length;
          case RESET -> who + "'s connection to " + where + " was reset";
          case PAUSE -> who + " stalled" + length;
          case CRASH -> who + " was killed";
          case RESTART -> where + " restarted";
          default -> throw new IllegalStateException(kind + " strikes no lock");
        };
    List<String> targets = client == Fault.ANY ? List.of() : List.of(who);
    return new AppliedFault(
        kind.toString(), targets, null, time, kind == FaultKind.CRASH ? null : until, detail);
  }
}
