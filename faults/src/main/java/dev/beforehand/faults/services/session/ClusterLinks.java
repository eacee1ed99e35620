package dev.beforehand.faults.services.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.live.TempFolder;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** The relays between the servers of one cluster, and the folders of those servers. */
final class ClusterLinks implements ServerCluster.Setup, AutoCloseable {
  /** The caller of a connection to an advertised address, if its first bytes do not tell. */
  static final int UNKNOWN = -1;

  /** The caller of such a connection that has sent nothing yet. */
  static final int SILENT = -2;

  private record Link(Relay relay, int to, ToIntFunction<Relay.Connection> caller) {
    Predicate<Relay.Connection> where(ProxyGroup.LinkFilter filter) {
      return connection -> filter.covers(caller.applyAsInt(connection), to);
    }
  }

  private final List<Link> links = new CopyOnWriteArrayList<>();
  private final TempFolder folder = new TempFolder("beforehand-cluster-");
  private volatile Function<String, OptionalInt> callerOf = opening -> OptionalInt.empty();

  void identifyCallersBy(Function<String, OptionalInt> rule) {
    callerOf = rule;
  }

  @Override
  public Path folder(int server) {
    return folder.child("server-" + server);
  }

  @Override
  public Address link(int from, int to, Address port) {
    return add(new Link(relayTo(port), to, any -> from));
  }

  @Override
  public Address advertised(int server, Address port) {
    Map<Relay.Connection, Integer> callers = Collections.synchronizedMap(new WeakHashMap<>());
    Relay relay = relayTo(port);
    relay.tap(
        (connection, flow, bytes) -> {
          if (flow == Relay.Flow.REQUESTS) {
            callers.computeIfAbsent(
                connection, any -> callerOf.apply(new String(bytes, ISO_8859_1)).orElse(UNKNOWN));
          }
          return true;
        });
    return add(new Link(relay, server, connection -> callers.getOrDefault(connection, SILENT)));
  }

  private static Relay relayTo(Address port) {
    return new Relay(List.of(new HostPort(port.host(), port.port())));
  }

  private Address add(Link link) {
    links.add(link);
    return addressOf(link);
  }

  private static Address addressOf(Link link) {
    return Address.parse(link.relay.addresses().get(0).toString());
  }

  /** The server behind each address that another server may name to a client. */
  Map<Address, Integer> servers() {
    Map<Address, Integer> servers = new HashMap<>();
    links.forEach(link -> servers.put(addressOf(link), link.to));
    return servers;
  }

  /** Whether the links have carried anything to a server that is accepted. */
  boolean hasCarried(IntPredicate to) {
    return links.stream().anyMatch(link -> to.test(link.to) && link.relay.requests() > 0);
  }

  /** Holds back both directions of some connections, and returns what ends that. */
  Runnable hold(ProxyGroup.LinkFilter filter) {
    List<Runnable> ends = new ArrayList<>();
    for (Relay.Flow flow : Relay.Flow.values()) {
      links.forEach(link -> ends.add(link.relay.hold(link.where(filter), flow)));
    }
    return () -> ends.forEach(Runnable::run);
  }

  /** Closes some connections, also new ones, and returns what ends that. */
  Runnable refuse(ProxyGroup.LinkFilter filter) {
    List<Runnable> ends =
        links.stream().map(link -> link.relay.refuse(link.where(filter))).toList();
    return () -> ends.forEach(Runnable::run);
  }

  @Override
  public void close() {
    links.forEach(link -> link.relay.close());
    folder.delete();
  }
}
