package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.RestartHook;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The lock under test, and the load to put on it.
 *
 * @param hold the longest that a client works between its read and its write
 * @param grants how many contended grants a run has at least
 * @param patience how long without a fault or a grant counts as stuck; a call of the driver may
 *     take half of it
 * @param fenced whether the resource honours fencing tokens
 */
public record LockRunSettings(
    LockClient.Connector connector,
    List<Address> servers,
    int clients,
    LockShape shape,
    Duration lease,
    Duration hold,
    int grants,
    Duration patience,
    boolean fenced,
    @Nullable RestartHook restart) {
  private static final int MAX_CLIENTS = 100;
  private static final int MAX_GRANTS = 1_000_000;
  private static final Duration LONGEST = Duration.ofDays(1);

  public LockRunSettings {
    servers = List.copyOf(servers);
    require(!servers.isEmpty(), "name at least one server, as host:port");
    require(
        clients >= 2 && clients <= MAX_CLIENTS, "a run has from 2 to " + MAX_CLIENTS + " clients");
    require(
        clients >= shape.leastClients(),
        "these names and permits need %d clients or more, or some lock never has one that must wait"
            .formatted(shape.leastClients()));
    require(
        !fenced || shape.permits() == 1,
        "the holders of a semaphore guard no resource that could be fenced");
    require(grants >= 1 && grants <= MAX_GRANTS, "a run has from 1 to " + MAX_GRANTS + " grants");
    require(isWithin(lease, Duration.ofMillis(1), LONGEST), "the lease must be from 1 ms to a day");
    // Holds of no length hardly ever overlap, even under a lock that excludes nobody.
    require(isWithin(hold, Duration.ofMillis(1), LONGEST), "the hold must be from 1 ms to a day");
    require(
        isWithin(patience, lease.plus(hold).multipliedBy(2), LONGEST.multipliedBy(10)),
        "the patience must be at least twice the lease and the hold together, since a lock may"
            + " rightly stay taken that long, and at most 10 days");
  }

  /** Where the servers listened when the test began. */
  public List<HostPort> targets() {
    return servers.stream().map(server -> new HostPort(server.host(), server.port())).toList();
  }

  /** What is wrong with a client's first use of the lock, as an error for the user. */
  InputException cannotUse(String verb, String reason) {
    String addresses = String.join(", ", servers.stream().map(Address::toString).toList());
    return new InputException(
        "cannot %s the lock at %s, even with no fault and no rival: %s"
            .formatted(verb, addresses, reason));
  }

  /**
   * The key in the history of each client's lock, by the client's name. Empty for a single lock.
   */
  Map<String, String> keys() {
    Map<String, String> keys = new HashMap<>();
    for (int client = 0; client < clients; client++) {
      String key = shape.keyOf(client);
      if (key != null) {
        keys.put(StepFunction.name(client), key);
      }
    }
    return keys;
  }

  /** How long a call of the driver may take before it counts as hung. */
  public Duration callLimit() {
    return patience.dividedBy(2);
  }

  /** The longest that one attempt to acquire may block. */
  Duration longWait() {
    return patience.dividedBy(4);
  }

  private static boolean isWithin(Duration length, Duration least, Duration most) {
    return length.compareTo(least) >= 0 && length.compareTo(most) <= 0;
  }

  private static void require(boolean met, String problem) {
    if (!met) {
      throw new InputException(problem);
    }
  }
}
