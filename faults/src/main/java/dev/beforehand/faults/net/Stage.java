package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** The workers and the network of one run. One thread at a time may use it. */
final class Stage implements AutoCloseable {
  // A new JVM takes longer than most workloads, so some stand by for the processes that restart.
  private static final int MAX_STANDING_BY = 3;

  /** A process's worker, and the proxy of each link as of its joining. */
  record Seat(Worker worker, int life, Map<List<Integer>, Address> proxies) {
    Address proxy(int from, int to) {
      return requireNonNull(proxies.get(List.of(from, to)));
    }
  }

  private final Crew crew;
  private final Scenario scenario;
  private final Network network;
  private final Deque<Worker> idle;
  private final long clockOffset;
  private final List<Worker> seated = new ArrayList<>();

  Stage(Host host, Crew crew, Scenario scenario, int slowdown) {
    long restarts = scenario.plan().stream().filter(any -> any.kind() == FaultKind.RESTART).count();
    this.crew = crew;
    this.scenario = scenario;
    this.network = new Network(host, scenario, slowdown);
    this.idle = crew.muster(scenario.nodes() + (int) Math.min(restarts, MAX_STANDING_BY));
    this.clockOffset = idle.stream().mapToLong(Worker::clockOffset).max().orElseThrow();
    scenario.plan().stream().filter(Monkey::isSetUpFirst).forEach(network::begin);
  }

  Scenario scenario() {
    return scenario;
  }

  /** What to add to this JVM's clock to get the one that all nodes share. */
  long clockOffset() {
    return clockOffset;
  }

  Network network() {
    return network;
  }

  /** Gives a process a worker, and links it with those seated before. */
  Seat seat(int process) {
    Worker worker = idle.isEmpty() ? crew.recruit() : idle.remove();
    seated.add(worker);
    network.join(process, worker.door());
    return new Seat(worker, crew.nextLife(), network.proxies());
  }

  void resumeAll() {
    seated.forEach(Worker::resumeFully);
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
