package dev.beforehand.faults.services.session;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The servers that clients use: the user's own, which a restart may move, or a new cluster. */
public final class RunningServers implements AutoCloseable {
  private static final int CONNECT_MILLIS = 10_000;

  private final List<HostPort> addresses = new CopyOnWriteArrayList<>();
  private final @Nullable RunningCluster cluster;

  private RunningServers(@Nullable RunningCluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Starts the cluster, if the test has one.
   *
   * @throws InputException if the servers cannot be started or reached
   */
  public static RunningServers start(ServiceSettings settings) throws InterruptedException {
    ServerCluster.Layout layout = settings.cluster().orElse(null);
    RunningCluster cluster = layout == null ? null : new RunningCluster(settings.patience());
    RunningServers servers = new RunningServers(cluster);
    try {
      if (cluster != null) {
        cluster.start(requireNonNull(layout));
      }
      for (Address server : cluster == null ? settings.servers() : cluster.addresses()) {
        servers.addresses.add(new HostPort(server.host(), server.port()));
      }
      servers.requireReachable();
      return servers;
    } catch (InterruptedException | RuntimeException | Error e) {
      servers.close();
      throw e;
    }
  }

  public List<HostPort> addresses() {
    return List.copyOf(addresses);
  }

  /** The server behind each address that a driver may discover. */
  Map<Address, Integer> knownAs() {
    Map<Address, Integer> known = cluster == null ? new HashMap<>() : cluster.links.servers();
    for (int server = 0; server < addresses.size(); server++) {
      known.put(Address.parse(addresses.get(server).toString()), server);
    }
    return known;
  }

  /** Notes where a server listens after a restart, and tells whether it has moved. */
  boolean move(int server, HostPort now) {
    return !now.equals(addresses.set(server, now));
  }

  RunningCluster requireCluster() {
    if (cluster == null) {
      throw new InputException(
          "this step needs a test that describes its servers as a ServerCluster");
    }
    return cluster;
  }

  /** A proxy takes connections whether its server is there or not, so this asks the servers. */
  public void requireReachable() {
    for (HostPort server : addresses) {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(server.host(), server.port()), CONNECT_MILLIS);
      } catch (IOException e) {
        throw new InputException(
            "cannot reach the server at " + server + ": " + RootCause.describe(e));
      }
    }
  }

  @Override
  public void close() {
    if (cluster != null) {
      cluster.close();
    }
  }
}
