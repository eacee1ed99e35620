package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.toxiproxy.Direction;
import dev.beforehand.faults.toxiproxy.Route;
import dev.beforehand.histories.Durations;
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
final class Network implements AutoCloseable {
  private final Host host;
  private final Scenario scenario;
  private final int slowdown;
  private final Map<Integer, Address> doors = new TreeMap<>();
  private final List<Link> links = new ArrayList<>();
  private final List<Fault> active = new ArrayList<>();

  Network(Host host, Scenario scenario, int slowdown) {
    this.host = host;
    this.scenario = scenario;
    this.slowdown = slowdown;
  }

  /** Links a process with all that have joined, under the faults of the moment. */
  void join(int process, Address door) {
    doors.forEach(
        (other, otherDoor) -> {
          open(process, other, otherDoor);
          open(other, process, door);
        });
    doors.put(process, door);
  }

  /** Drops a process's links and what is on them. Healing them would stall Toxiproxy. */
  void leave(int process) {
    doors.remove(process);
    Predicate<Link> gone = link -> link.from == process || link.to == process;
    links.stream().filter(gone).forEach(link -> link.route.close());
    links.removeIf(gone);
  }

  /** The proxy of each link, by its sender and receiver. */
  Map<List<Integer>, Address> proxies() {
    return links.stream()
        .collect(
            Collectors.toMap(
                link -> List.of(link.from, link.to),
                link -> new Address(host.proxyHost(), link.route.port())));
  }

  void begin(Fault fault) {
    active.add(fault);
    covered(fault).forEach(Link::update);
  }

  void end(Fault fault) {
    active.remove(fault);
    covered(fault).forEach(Link::update);
  }

  /** Closes the connections, and loses the bytes on them. */
  void reset(Fault fault) {
    covered(fault).forEach(link -> link.route.recreate());
  }

  @Override
  public void close() {
    links.forEach(link -> link.route.close());
  }

  private Stream<Link> covered(Fault fault) {
    return links.stream().filter(link -> fault.covers(link.from, link.to));
  }

  private void open(int from, int to, Address door) {
    Link link = new Link(from, to, host.toxiproxy().route(door.toString()));
    links.add(link);
    link.update();
  }

  private Duration real(long nanos) {
    return Duration.ofMillis(Math.round((double) nanos * slowdown / Durations.MILLISECOND));
  }

  private final class Link {
    final int from;
    final int to;
    final Route route;
    private Route.@Nullable Toxin hold;
    private Route.@Nullable Toxin throttle;
    private long bytesPerSecond = Long.MAX_VALUE;

    Link(int from, int to, Route route) {
      this.from = from;
      this.to = to;
      this.route = route;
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
      route.latency(Direction.UPSTREAM, real(latency), real(jitter));
      throttle(limit);
      if (held && hold == null) {
        hold = route.hold(Direction.UPSTREAM);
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
        throttle = limit == Long.MAX_VALUE ? null : route.bandwidth(Direction.UPSTREAM, limit);
      }
    }
  }
}
