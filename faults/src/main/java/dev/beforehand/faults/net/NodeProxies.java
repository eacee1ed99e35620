package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.toxiproxy.ProxyDirection;
import dev.beforehand.faults.toxiproxy.TcpProxy;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The proxies of one run, one for each directed link, and the faults that Toxiproxy applies. */
final class NodeProxies implements AutoCloseable {
  private final NodeHost host;
  private final Scenario scenario;
  private final int slowdown;
  private final Map<Integer, Address> addresses = new TreeMap<>();
  private final List<NodeLink> links = new ArrayList<>();
  private final List<Fault> active = new ArrayList<>();

  NodeProxies(NodeHost host, Scenario scenario, int slowdown) {
    this.host = host;
    this.scenario = scenario;
    this.slowdown = slowdown;
  }

  /** Links a process with all that have joined, under the faults of the moment. */
  void join(int process, Address address) {
    addresses.forEach(
        (other, otherAddress) -> {
          open(process, other, otherAddress);
          open(other, process, address);
        });
    addresses.put(process, address);
  }

  /** Drops a process's links and what is on them. Healing them would stall Toxiproxy. */
  void leave(int process) {
    addresses.remove(process);
    Predicate<NodeLink> gone = link -> link.from == process || link.to == process;
    links.stream().filter(gone).forEach(link -> link.proxy.close());
    links.removeIf(gone);
  }

  /** The proxy of each link, by its sender and receiver. */
  Map<List<Integer>, Address> proxies() {
    return links.stream()
        .collect(
            Collectors.toMap(
                link -> List.of(link.from, link.to),
                link -> new Address(host.proxyHost(), link.proxy.port())));
  }

  void begin(Fault fault) {
    active.add(fault);
    covered(fault).forEach(NodeLink::update);
  }

  void end(Fault fault) {
    active.remove(fault);
    covered(fault).forEach(NodeLink::update);
  }

  /** Closes the connections, and loses the bytes on them. */
  void reset(Fault fault) {
    covered(fault).forEach(link -> link.proxy.recreate());
  }

  @Override
  public void close() {
    links.forEach(link -> link.proxy.close());
  }

  private Stream<NodeLink> covered(Fault fault) {
    return links.stream().filter(link -> fault.covers(link.from, link.to));
  }

  private void open(int from, int to, Address address) {
    NodeLink link = new NodeLink(from, to, host.toxiproxy().createProxy(address.toString()));
    links.add(link);
    link.update();
  }

  private Duration real(long nanos) {
    return Duration.ofMillis(Math.round((double) nanos * slowdown / Durations.MILLISECOND));
  }

  private final class NodeLink {
    final int from;
    final int to;
    final TcpProxy proxy;
    private TcpProxy.@Nullable ActiveToxic hold;
    private TcpProxy.@Nullable ActiveToxic throttle;
    private long bytesPerSecond = Long.MAX_VALUE;

    NodeLink(int from, int to, TcpProxy proxy) {
      this.from = from;
      this.to = to;
      this.proxy = proxy;
    }

    /** Makes the toxics match the active faults. */
    void update() {
      long latency = scenario.latency().meanNanos();
      long jitter = scenario.latency().maxNanos() - latency;
      long limit = Long.MAX_VALUE;
      boolean held = false;
      for (Fault fault : active.stream().filter(any -> any.covers(from, to)).toList()) {
        if (fault.kind() == FaultKind.DELAY) {
          // Toxiproxy cannot single out some messages, so all get a delay of up to the amount.
          long spread = fault.rate() < 1 ? fault.amount() / 2 : 0;
          latency += fault.amount() - spread;
          jitter += spread;
        } else if (fault.kind() == FaultKind.BANDWIDTH) {
          limit = Math.min(limit, fault.amount() / slowdown);
        } else {
          held = true;
        }
      }
      proxy.latency(ProxyDirection.UPSTREAM, real(latency), real(jitter));
      throttle(limit);
      if (held && hold == null) {
        hold = proxy.hold(ProxyDirection.UPSTREAM);
      } else if (!held && hold != null) {
        hold.remove();
        hold = null;
      }
    }

    private void throttle(long limit) {
      if (limit != bytesPerSecond) {
        if (throttle != null) {
          throttle.remove();
        }
        bytesPerSecond = limit;
        throttle = limit == Long.MAX_VALUE ? null : proxy.bandwidth(ProxyDirection.UPSTREAM, limit);
      }
    }
  }
}
