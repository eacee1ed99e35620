package dev.beforehand.faults.services.session;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.RestartHook;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The servers of a test, and the times that all its clients share.
 *
 * @param servers those that are running already, unless there is a cluster
 * @param patience how long without a fault or a success counts as stuck
 */
public record ServiceSettings(
    List<Address> servers,
    Optional<ServerCluster.Layout> cluster,
    @Nullable RestartHook restart,
    int clients,
    Duration lease,
    Duration patience) {
  private static final int MAX_CLIENTS = 100;
  private static final Duration LONGEST = Duration.ofDays(1);

  public ServiceSettings {
    servers = List.copyOf(servers);
    require(cluster.isPresent() || !servers.isEmpty(), "name at least one server, as host:port");
    require(
        clients >= 2 && clients <= MAX_CLIENTS, "a run has from 2 to " + MAX_CLIENTS + " clients");
    requireLength("lease", lease);
    require(
        patience.compareTo(lease.multipliedBy(2)) >= 0
            && patience.compareTo(LONGEST.multipliedBy(10)) <= 0,
        "the patience must be at least twice the lease, and at most 10 days");
  }

  public ServiceSettings withClients(int count) {
    return new ServiceSettings(servers, cluster, restart, count, lease, patience);
  }

  /** How long a call of the driver may take before it counts as hung. */
  public Duration callLimit() {
    return patience.dividedBy(2);
  }

  public static void requireLength(String name, Duration length) {
    require(
        length.compareTo(Duration.ofMillis(1)) >= 0 && length.compareTo(LONGEST) <= 0,
        "the " + name + " must be from 1 ms to a day");
  }

  public static void require(boolean met, String problem) {
    if (!met) {
      throw new InputException(problem);
    }
  }
}
