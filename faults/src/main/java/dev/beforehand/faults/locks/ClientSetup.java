package dev.beforehand.faults.locks;

import dev.beforehand.histories.InputException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a client needs to connect.
 *
 * @param servers this client's own relay for each server; faults reach no other address
 * @param lock the name of the lock or election: letters, digits and dashes, and new in each run
 * @param lease the lease or session timeout to ask for
 * @param client this client's number, from 0. A history calls client 0 {@code P0}
 * @param clock this client's wall clock, which the fault {@code skew} bends
 * @param relays this client's relay for each address by which a server is known
 */
public record ClientSetup(
    List<Address> servers,
    String lock,
    Duration lease,
    int client,
    Clock clock,
    Map<Address, Address> relays) {

  public ClientSetup {
    servers = List.copyOf(servers);
    relays = Map.copyOf(relays);
  }

  /** A setup with which to use an adapter outside a test. */
  public ClientSetup(List<Address> servers, String lock, Duration lease) {
    this(servers, lock, lease, 0, Clock.systemUTC(), Map.of());
  }

  /** The first server, for a service that has only one. */
  public Address server() {
    return servers.get(0);
  }

  /**
   * This client's relay for an address that its driver has discovered, as from Redis Sentinel. A
   * relay's own address gives itself.
   *
   * @throws InputException if the test has no server there
   */
  public Address relayFor(String host, int port) {
    InetSocketAddress wanted = new InetSocketAddress(host, port);
    return Stream.concat(servers.stream(), relays.keySet().stream())
        .filter(known -> known.port() == port)
        .filter(known -> wanted.equals(new InetSocketAddress(known.host(), port)))
        .map(known -> relays.getOrDefault(known, known))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "the driver has discovered %s:%d, which is none of the test's servers"
                        .formatted(host, port)));
  }
}
