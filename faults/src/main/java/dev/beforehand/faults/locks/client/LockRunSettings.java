package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The lock under test, and the load to put on it.
 *
 * @param hold the longest that a client works between its read and its write
 * @param grants how many contended grants a run has at least
 * @param fenced whether the resource honours fencing tokens
 */
public record LockRunSettings(
    LockClient.Connector connector,
    ServiceSettings service,
    LockShape shape,
    Duration hold,
    int grants,
    boolean fenced) {
  private static final int MAX_GRANTS = 1_000_000;

  /** A rival must still hold the lock when the victim's driver has made its last retry. */
  private static final Duration LEAST_LEASE_OF_RIVALS = Duration.ofSeconds(15);

  public LockRunSettings {
    ServiceSettings.require(
        service.clients() >= shape.leastClients(),
        "these names and permits need %d clients or more, or some lock never has one that must wait"
            .formatted(shape.leastClients()));
    ServiceSettings.require(
        !fenced || shape.permits() == 1,
        "the holders of a semaphore guard no resource that could be fenced");
    ServiceSettings.require(
        grants >= 1 && grants <= MAX_GRANTS, "a run has from 1 to " + MAX_GRANTS + " grants");
    // Holds of no length hardly ever overlap, even under a lock that excludes nobody.
    ServiceSettings.requireLength("hold", hold);
    ServiceSettings.require(
        service.patience().compareTo(service.lease().plus(hold).multipliedBy(2)) >= 0,
        "the patience must be at least twice the lease and the hold together, since a lock may rightly stay taken that long");
  }

  /** These settings for the clients of one case, who all use one lock. */
  public LockRunSettings forOneCase() {
    return new LockRunSettings(
        connector,
        service.withClients(shape.permits() + 2),
        new LockShape(1, shape.permits()),
        hold,
        grants,
        fenced);
  }

  public int clients() {
    return service.clients();
  }

  public Duration lease() {
    return service.lease();
  }

  public Duration patience() {
    return service.patience();
  }

  /** The lease of a client that must hold on while another one is cut. */
  public static Duration leaseOfRivals(Duration lease) {
    return Collections.max(List.of(LEAST_LEASE_OF_RIVALS, lease.multipliedBy(5)));
  }

  /**
   * The key in the history of each client's lock, by the client's name. Empty for a single lock.
   */
  Map<String, String> keys() {
    Map<String, String> keys = new HashMap<>();
    for (int client = 0; client < clients(); client++) {
      String key = shape.keyOf(client);
      if (key != null) {
        keys.put(StepFunction.name(client), key);
      }
    }
    return keys;
  }

  /** The longest that one attempt to acquire may block. */
  Duration longWait() {
    return patience().dividedBy(4);
  }
}
