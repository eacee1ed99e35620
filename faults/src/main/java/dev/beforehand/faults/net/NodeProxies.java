package dev.beforehand.faults.net;

import static eu.rekawek.toxiproxy.model.ToxicDirection.UPSTREAM;
import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.TcpProxy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The proxies between the nodes of one run, one for each directed link. It translates a plan's
 * network faults into faults on those proxies.
 */
final class NodeProxies {
  private final ProxyGroup group;
  private final int slowdown;
  private final Map<Integer, HostPort> nodes = new TreeMap<>();
  // By sender and receiver. The coordinator's loop reads it while a restart may add to it.
  private final Map<List<Integer>, HostPort> proxies = new ConcurrentHashMap<>();

  NodeProxies(ProxyGroup group, DurationRange latency, int slowdown) {
    this.group = group;
    this.slowdown = slowdown;
    long mean = latency.meanNanos();
    delay((from, to) -> true, mean, latency.maxNanos() - mean);
  }

  /** Links a process, both ways, with all that have joined. */
  void join(int process, HostPort address) {
    nodes.forEach(
        (other, otherAddress) -> {
          proxies.put(List.of(process, other), group.open(process, other, otherAddress));
          proxies.put(List.of(other, process), group.open(other, process, address));
        });
    nodes.put(process, address);
  }

  /** Drops a process's links and what is on them. Healing them would stall Toxiproxy. */
  void leave(int process) {
    nodes.remove(process);
    group.drop((from, to) -> from == process || to == process);
  }

  /** The proxy through which one process reaches the latest incarnation of another. */
  HostPort address(int from, int to) {
    return requireNonNull(proxies.get(List.of(from, to)));
  }

  /** Begins a delay, partition or bandwidth fault, and returns what heals it. */
  Runnable begin(Fault fault) {
    // Toxiproxy cannot delay only some messages, so all then get a delay of up to the amount.
    long jitter = fault.rate() < 1 ? fault.amount() / 2 : 0;
    return switch (fault.untilEnd() ? FaultKind.PARTITION : fault.kind()) {
      case DELAY -> delay(fault::covers, fault.amount() - jitter, jitter);
      case PARTITION -> group.apply(fault::covers, proxy -> proxy.hold(UPSTREAM));
      default ->
          group.apply(fault::covers, proxy -> proxy.bandwidth(UPSTREAM, fault.amount() / slowdown));
    };
  }

  /** Closes the connections, and loses the bytes on them. */
  void reset(Fault fault) {
    group.proxies(fault::covers).forEach(TcpProxy::disconnect);
  }

  private Runnable delay(ProxyGroup.LinkFilter links, long nanos, long jitterNanos) {
    return group.apply(
        links, proxy -> proxy.delay(UPSTREAM, nanos * slowdown, jitterNanos * slowdown));
  }
}
