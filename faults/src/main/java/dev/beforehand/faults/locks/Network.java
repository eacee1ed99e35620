package dev.beforehand.faults.locks;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.toxiproxy.Direction;
import dev.beforehand.faults.toxiproxy.Route;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A proxy from each client to each server, and the faults on them. */
final class Network implements AutoCloseable {
  /**
   * Bytes are held by a latency that is later set back. Removing a toxic would stall Toxiproxy if
   * the receiver had hung up meanwhile, as drivers and servers do.
   */
  static final Duration HELD = Duration.ofDays(1);

  private final List<Link> links = new ArrayList<>();

  private record Link(int client, int server, Route route, Map<Direction, Duration> lag) {
    synchronized void add(Set<Direction> ways, Duration more) {
      for (Direction way : ways) {
        Duration sum = lag.merge(way, more, Duration::plus);
        route.latency(way, sum.compareTo(HELD) < 0 ? sum : HELD, Duration.ZERO);
      }
    }
  }

  void connect(Toxiproxy toxiproxy, int clients, List<Address> servers) {
    for (int client = 0; client < clients; client++) {
      for (int server = 0; server < servers.size(); server++) {
        Route route = toxiproxy.route(servers.get(server).toString());
        links.add(new Link(client, server, route, new EnumMap<>(Direction.class)));
      }
    }
  }

  List<Address> proxiesOf(int client) {
    return links(client, Fault.ANY).stream()
        .map(link -> new Address("127.0.0.1", link.route().port()))
        .toList();
  }

  /** Adds a latency to the links that are struck, and returns what takes it off again. */
  Runnable delay(Strike strike, Duration latency) {
    List<Link> struck = links(strike.client(), strike.server());
    struck.forEach(link -> link.add(strike.ways(), latency));
    return () -> struck.forEach(link -> link.add(strike.ways(), latency.negated()));
  }

  /** Discards bytes, and returns what ends that. The connections go too, as their streams tore. */
  Runnable lose(Strike strike) {
    List<Route.Toxin> toxins = new ArrayList<>();
    for (Link link : links(strike.client(), strike.server())) {
      strike.ways().forEach(way -> toxins.add(link.route().blackhole(way)));
    }
    return () -> toxins.forEach(Route.Toxin::cut);
  }

  void reset(Strike strike) {
    links(strike.client(), strike.server()).forEach(link -> link.route().recreate());
  }

  /** Closes a client's connections, as its system would, and lets it make no new ones. */
  void sever(int client) {
    for (Link link : links(client, Fault.ANY)) {
      link.route().reset(Direction.UPSTREAM);
      link.route().recreate();
    }
  }

  void move(int server, Address address) {
    links(Fault.ANY, server).forEach(link -> link.route().recreate(address.toString()));
  }

  @Override
  public void close() {
    links.forEach(link -> link.route().close());
  }

  private List<Link> links(int client, int server) {
    return links.stream()
        .filter(link -> client == Fault.ANY || link.client() == client)
        .filter(link -> server == Fault.ANY || link.server() == server)
        .toList();
  }
}
