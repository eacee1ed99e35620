package dev.beforehand.faults.locks;

import java.time.Duration;
import java.util.List;

/**
 * What a client needs to connect.
 *
 * @param servers this client's own proxy for each server; faults reach no other address
 * @param lock the lock's name: letters, digits and dashes, and new in each run
 * @param lease the lease or session timeout to ask for
 */
public record ClientSetup(List<Address> servers, String lock, Duration lease) {
  public ClientSetup {
    servers = List.copyOf(servers);
  }

  /** The first server, for a lock that has only one. */
  public Address server() {
    return servers.get(0);
  }
}
