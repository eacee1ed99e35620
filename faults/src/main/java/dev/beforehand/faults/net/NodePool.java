package dev.beforehand.faults.net;

import dev.beforehand.faults.net.wire.EventLoop;
import dev.beforehand.faults.net.wire.WireCodec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The JVMs of a runtime. They are kept from run to run, and started again after a kill. */
final class NodePool {
  private final NodeHost host;
  private final WireCodec codec;
  private final String secret = UUID.randomUUID().toString();
  private final List<NodeConnection> connections = new ArrayList<>();
  private int incarnations;

  NodePool(NodeHost host, WireCodec codec) {
    this.host = host;
    this.codec = codec;
  }

  /** At least this many running workers, for a new run. */
  Deque<NodeConnection> awaitNodes(int count) {
    List<CompletableFuture<NodeConnection>> starting = new ArrayList<>();
    for (long alive = connections.stream().filter(NodeConnection::isAlive).count();
        alive < count;
        alive++) {
      NodeHost.NodeMachine machine = vacantMachine();
      starting.add(
          CompletableFuture.supplyAsync(
              () -> NodeConnection.start(machine, codec, secret),
              task -> EventLoop.spawn("start", task)));
    }
    starting.forEach(connection -> connections.add(connection.join()));
    return connections.stream()
        .filter(NodeConnection::isAlive)
        .collect(Collectors.toCollection(ArrayDeque::new));
  }

  /** One more worker, started now. */
  NodeConnection startNode() {
    NodeConnection connection = NodeConnection.start(vacantMachine(), codec, secret);
    connections.add(connection);
    return connection;
  }

  /** A number for a new life, so that no link of an earlier one can be taken for its own. */
  int nextIncarnation() {
    return ++incarnations;
  }

  private NodeHost.NodeMachine vacantMachine() {
    for (NodeConnection connection : connections) {
      if (!connection.isAlive()) {
        connections.remove(connection);
        connection.kill();
        return connection.machine();
      }
    }
    return host.machine(secret);
  }
}
