package dev.beforehand.faults.net;

import dev.beforehand.faults.net.wire.WireCodec;
import dev.beforehand.histories.util.DaemonThreads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The node JVMs of a runtime. Starting one is slow, so they are reused from run to run, and started
 * again only after a kill.
 */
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

  /** Starts nodes side by side until at least this many are running, and returns all that are. */
  Deque<NodeConnection> awaitNodes(int count) {
    long alive = connections.stream().filter(NodeConnection::isAlive).count();
    List<CompletableFuture<NodeConnection>> starting =
        Stream.generate(this::launch).limit(Math.max(0, count - alive)).toList();
    starting.forEach(connection -> connections.add(connection.join()));
    return new ArrayDeque<>(connections.stream().filter(NodeConnection::isAlive).toList());
  }

  /** Starts one more node, and waits for it. */
  NodeConnection startNode() {
    NodeConnection connection = launch().join();
    connections.add(connection);
    return connection;
  }

  /** An id that no incarnation has had, so that an old connection is never taken for a new link. */
  int nextIncarnation() {
    return ++incarnations;
  }

  private CompletableFuture<NodeConnection> launch() {
    NodeHost.NodeMachine machine = vacantMachine();
    return CompletableFuture.supplyAsync(
        () -> NodeConnection.start(machine, codec, secret),
        task -> DaemonThreads.start("start", task));
  }

  private NodeHost.NodeMachine vacantMachine() {
    for (NodeConnection connection : connections) {
      if (!connection.isAlive()) {
        connections.remove(connection);
        connection.kill();
        return connection.machine;
      }
    }
    return host.machine(secret);
  }
}
