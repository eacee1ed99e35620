package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.toxiproxy.ProxyDirection;
import dev.beforehand.faults.toxiproxy.TcpProxy;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A proxy from each client to each server, and the faults on them. */
final class ClientProxies implements AutoCloseable {
  /**
   * Bytes are held by a latency that is later set back. Removing a toxic would stall Toxiproxy if
   * the receiver had hung up meanwhile, as drivers and servers do.
   */
  static final Duration HELD = Duration.ofDays(1);

  private final List<ClientLink> links = new ArrayList<>();

  private record ClientLink(
      int client, int server, TcpProxy proxy, Map<ProxyDirection, Duration> lag) {
    synchronized void add(Set<ProxyDirection> ways, Duration more) {
      for (ProxyDirection way : ways) {
        Duration sum = lag.merge(way, more, Duration::plus);
        proxy.latency(way, sum.compareTo(HELD) < 0 ? sum : HELD, Duration.ZERO);
      }
    }
  }

  void connect(Toxiproxy toxiproxy, int clients, List<Address> servers) {
    for (int client = 0; client < clients; client++) {
      for (int server = 0; server < servers.size(); server++) {
        TcpProxy proxy = toxiproxy.createProxy(servers.get(server).toString());
        links.add(new ClientLink(client, server, proxy, new EnumMap<>(ProxyDirection.class)));
      }
    }
  }

  List<Address> proxiesOf(int client) {
    return links(client, Fault.ANY).stream()
        .map(link -> new Address("127.0.0.1", link.proxy().port()))
        .toList();
  }

  /** Adds a latency to the links that are struck, and returns what takes it off again. */
  Runnable delay(LockFault lockFault, Duration latency) {
    List<ClientLink> affected = links(lockFault.client(), lockFault.server());
    affected.forEach(link -> link.add(lockFault.directions(), latency));
    return () -> affected.forEach(link -> link.add(lockFault.directions(), latency.negated()));
  }

  /** Discards bytes, and returns what ends that. The connections go too, as their streams tore. */
  Runnable lose(LockFault lockFault) {
    List<TcpProxy.ActiveToxic> toxics = new ArrayList<>();
    for (ClientLink link : links(lockFault.client(), lockFault.server())) {
      lockFault.directions().forEach(way -> toxics.add(link.proxy().blackhole(way)));
    }
    return () -> toxics.forEach(TcpProxy.ActiveToxic::removeAndDisconnect);
  }

  void reset(LockFault lockFault) {
    links(lockFault.client(), lockFault.server()).forEach(link -> link.proxy().recreate());
  }

  /** Closes a client's connections, as its system would, and lets it make no new ones. */
  void disconnectForGood(int client) {
    for (ClientLink link : links(client, Fault.ANY)) {
      link.proxy().reset(ProxyDirection.UPSTREAM);
      link.proxy().recreate();
    }
  }

  void move(int server, Address address) {
    links(Fault.ANY, server).forEach(link -> link.proxy().recreate(address.toString()));
  }

  @Override
  public void close() {
    try {
      links.forEach(link -> link.proxy().close());
    } catch (ToxiproxyException e) {
      // The run is over. The next one, or else the closing of Toxiproxy, will tell of this.
    }
  }

  private List<ClientLink> links(int client, int server) {
    return links.stream()
        .filter(link -> client == Fault.ANY || link.client() == client)
        .filter(link -> server == Fault.ANY || link.server() == server)
        .toList();
  }
}
