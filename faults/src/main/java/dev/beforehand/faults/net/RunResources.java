package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** The node JVMs and the proxies that one run uses. One thread at a time may use it. */
final class RunResources implements AutoCloseable {
  // A new JVM takes longer than most loads, so some stand by for the processes that restart.
  private static final int MAX_STANDING_BY = 3;

  final Scenario scenario;
  final int slowdown;
  final NodeProxies network;

  /** What to add to this JVM's clock to get the one that all nodes share. */
  final long clockOffset;

  /** The faults that are on the links before the first message is, each with what heals it. */
  final List<Map.Entry<Fault, Runnable>> initialFaults;

  private final NodePool pool;
  private final ProxyGroup proxies;
  private final Deque<NodeConnection> idle;
  private final List<NodeConnection> assigned = new ArrayList<>();

  RunResources(Toxiproxy toxiproxy, NodePool pool, Scenario scenario, int slowdown) {
    long restarts = scenario.plan().stream().filter(any -> any.kind() == FaultKind.RESTART).count();
    this.pool = pool;
    this.scenario = scenario;
    this.slowdown = slowdown;
    this.proxies = new ProxyGroup(toxiproxy);
    this.network = new NodeProxies(proxies, scenario.latency(), slowdown);
    this.idle = pool.awaitNodes(scenario.nodes() + (int) Math.min(restarts, MAX_STANDING_BY));
    this.clockOffset = idle.stream().mapToLong(node -> node.clockOffset).max().orElseThrow();
    this.initialFaults =
        scenario.plan().stream()
            .filter(NodeFaultInjector::isSetUpFirst)
            .map(fault -> Map.entry(fault, network.begin(fault)))
            .toList();
  }

  /** Gives a process a JVM, and links it with the processes that have one. */
  NodeIncarnation assign(int process) {
    NodeConnection connection = idle.isEmpty() ? pool.startNode() : idle.remove();
    assigned.add(connection);
    network.join(process, connection.address);
    return new NodeIncarnation(process, pool.nextIncarnation(), connection, scenario.nodes());
  }

  void resumeAll() {
    assigned.forEach(NodeConnection::resumeFully);
  }

  @Override
  public void close() {
    proxies.close();
  }
}
