package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** The workers and the network of one run. One thread at a time may use it. */
final class RunResources implements AutoCloseable {
  // A new JVM takes longer than most workloads, so some stand by for the processes that restart.
  private static final int MAX_STANDING_BY = 3;

  /** A process's worker, and the proxy of each link as of its joining. */
  record NodeAssignment(
      NodeConnection connection, int incarnation, Map<List<Integer>, Address> proxies) {
    Address proxy(int from, int to) {
      return requireNonNull(proxies.get(List.of(from, to)));
    }
  }

  private final NodePool pool;
  private final Scenario scenario;
  private final NodeProxies network;
  private final Deque<NodeConnection> idle;
  private final long clockOffset;
  private final List<NodeConnection> assigned = new ArrayList<>();

  RunResources(NodeHost host, NodePool pool, Scenario scenario, int slowdown) {
    long restarts = scenario.plan().stream().filter(any -> any.kind() == FaultKind.RESTART).count();
    this.pool = pool;
    this.scenario = scenario;
    this.network = new NodeProxies(host, scenario, slowdown);
    this.idle = pool.awaitNodes(scenario.nodes() + (int) Math.min(restarts, MAX_STANDING_BY));
    this.clockOffset = idle.stream().mapToLong(NodeConnection::clockOffset).max().orElseThrow();
    scenario.plan().stream().filter(NodeFaultInjector::isSetUpFirst).forEach(network::begin);
  }

  Scenario scenario() {
    return scenario;
  }

  /** What to add to this JVM's clock to get the one that all nodes share. */
  long clockOffset() {
    return clockOffset;
  }

  NodeProxies network() {
    return network;
  }

  /** Gives a process a worker, and links it with those seated before. */
  NodeAssignment assign(int process) {
    NodeConnection connection = idle.isEmpty() ? pool.startNode() : idle.remove();
    assigned.add(connection);
    network.join(process, connection.address());
    return new NodeAssignment(connection, pool.nextIncarnation(), network.proxies());
  }

  void resumeAll() {
    assigned.forEach(NodeConnection::resumeFully);
  }

  @Override
  public void close() {
    try {
      network.close();
    } catch (ToxiproxyException e) {
      // The run is over. The next one, or else the closing of the host, will tell of this.
    }
  }
}
