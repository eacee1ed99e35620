package dev.beforehand.faults.services.runner;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.services.session.ServerFaults;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.TcpProxy;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * Applies the faults of a plan or a script. In a {@link Fault} the servers are the processes from
 * 0, and the clients follow. The links from a client carry requests, and those to it replies.
 */
public final class FaultInjector {
  /** What each kind of fault does to the primary of a cluster. */
  static final Map<FaultKind, Failover.Loss> ON_PRIMARY =
      Map.of(
          FaultKind.RESTART, Failover.Loss.PRIMARY_KILLED,
          FaultKind.PAUSE, Failover.Loss.PRIMARY_PAUSED,
          FaultKind.PARTITION, Failover.Loss.PRIMARY_CUT_OFF);

  private final ServiceSession<?> session;
  private final ProxyGroup network;
  private final int serverCount;
  // One server at a time, so that a cluster keeps its majority.
  private final Semaphore serverTurn = new Semaphore(1);

  FaultInjector(ServiceSession<?> session, ProxyGroup network) {
    this.session = session;
    this.network = network;
    this.serverCount = session.servers.addresses().size();
  }

  /**
   * A fault on whichever server is the primary when it begins. No link leads from a process to
   * itself, so that form is free to mean this.
   */
  static Fault onPrimary(FaultKind kind, long start, long length) {
    return new Fault(kind, start, length, 0, 0, false, 0, 0);
  }

  /** The one client that a fault affects, or -1 if it affects none or all. */
  public int clientOf(Fault fault) {
    return Math.max(-1, Math.max(fault.process(), fault.peer()) - serverCount);
  }

  /** Whether a fault keeps its client from all servers for a while. */
  public boolean cutsOff(Fault fault) {
    return Set.of(FaultKind.PAUSE, FaultKind.PARTITION, FaultKind.LOSS).contains(fault.kind())
        && fault.bothWays()
        && (serverCount == 1 || serverOf(fault) == Fault.ANY);
  }

  /**
   * Begins a fault. A reset, a crash and a restart are over when this returns, and a primary that
   * was struck has a successor.
   */
  public FaultTracker.InjectedFault apply(Fault fault) throws InterruptedException {
    return apply(fault, () -> {});
  }

  /** Likewise, with a task to run just before it heals. */
  public FaultTracker.InjectedFault apply(Fault fault, Runnable beforeHealing)
      throws InterruptedException {
    try {
      if (fault.process() == 0 && fault.peer() == 0) {
        serverTurn.acquire();
        ServerFaults servers = session.serverFaults;
        var injected =
            servers.strike(servers.awaitPrimary(), requireNonNull(ON_PRIMARY.get(fault.kind())));
        servers.awaitPrimary();
        return injected.onHeal(serverTurn::release);
      }
      return fault.kind() == FaultKind.RESTART
          ? restart(fault.process())
          : applyToClients(fault, beforeHealing);
    } catch (ToxiproxyException e) {
      throw new IncompleteRunException(
          "the fault " + fault.kind() + " could not be applied: " + e.getMessage());
    }
  }

  private FaultTracker.InjectedFault restart(int server) throws InterruptedException {
    serverTurn.acquire();
    try {
      return session.serverFaults.restart(
          server,
          now -> network.proxies((from, to) -> to == server).forEach(proxy -> proxy.redirect(now)));
    } finally {
      serverTurn.release();
    }
  }

  private FaultTracker.InjectedFault applyToClients(Fault fault, Runnable beforeHealing) {
    int client = clientOf(fault);
    long began = session.recorder.now();
    var injected =
        session
            .faults
            .begin(
                fault.kind(),
                client < 0 ? null : StepFunction.name(client),
                began,
                (since, until) -> describe(fault, since, until))
            .onHeal(beforeHealing);
    if (fault.kind() == FaultKind.SKEW) {
      // It has an effect only if the adapter reads its clock.
      LongSupplier offset =
          () -> {
            injected.record();
            return fault.offsetAt(fault.startNanos() + session.recorder.now() - began);
          };
      return injected.onHeal(session.clock(client).skew(offset));
    }
    injected.record();
    switch (fault.kind()) {
      case DELAY -> onProxies(fault, injected, (proxy, way) -> proxy.delay(way, fault.amount(), 0));
      case LOSS -> onProxies(fault, injected, TcpProxy::blackhole);
      case PARTITION -> holdBack(fault, injected);
      case PAUSE -> {
        // A driver's own threads cannot be stopped, so what they send and receive is held.
        session.gate(client).close();
        holdBack(fault, injected);
        injected.onHeal(session.gate(client)::open);
      }
      case CRASH -> {
        session.kill(client);
        network.proxies(links(fault, Relay.Flow.REQUESTS)).forEach(TcpProxy::disconnectForGood);
        injected.end();
      }
      default -> {
        network.proxies(links(fault, Relay.Flow.REQUESTS)).forEach(TcpProxy::disconnect);
        injected.end();
      }
    }
    return injected;
  }

  /** The one server that a fault affects, or {@link Fault#ANY}. */
  private int serverOf(Fault fault) {
    return IntStream.of(fault.process(), fault.peer())
        .filter(end -> end < serverCount)
        .max()
        .orElse(Fault.ANY);
  }

  /** The links, by client and server, on which the fault affects this flow. */
  private ProxyGroup.LinkFilter links(Fault fault, Relay.Flow flow) {
    return (client, server) ->
        flow == Relay.Flow.REQUESTS
            ? fault.covers(serverCount + client, server)
            : fault.covers(server, serverCount + client);
  }

  /**
   * Holds traffic back in the relays, since Toxiproxy would let closes and new connections through.
   */
  private void holdBack(Fault fault, FaultTracker.InjectedFault injected) {
    for (Relay.Flow flow : Relay.Flow.values()) {
      for (int client = 0; client < session.settings.clients(); client++) {
        for (int server = 0; server < serverCount; server++) {
          if (links(fault, flow).covers(client, server)) {
            injected.onHeal(session.relays.get(client).hold(server, flow));
          }
        }
      }
    }
  }

  private void onProxies(
      Fault fault,
      FaultTracker.InjectedFault injected,
      BiFunction<TcpProxy, ToxicDirection, Runnable> begin) {
    for (Relay.Flow flow : Relay.Flow.values()) {
      var way = flow == Relay.Flow.REQUESTS ? ToxicDirection.UPSTREAM : ToxicDirection.DOWNSTREAM;
      Runnable heal = network.apply(links(fault, flow), proxy -> begin.apply(proxy, way));
      injected.onHeal(
          () -> {
            try {
              heal.run();
            } catch (ToxiproxyException e) {
              throw new IncompleteRunException(
                  "the fault " + fault.kind() + " could not be healed: " + e.getMessage());
            }
          });
    }
  }

  private AppliedFault describe(Fault fault, long since, long until) {
    int client = clientOf(fault);
    String who = client < 0 ? "every client" : StepFunction.name(client);
    int server = serverOf(fault);
    String where =
        serverCount == 1 ? "the server" : server == Fault.ANY ? "the servers" : "server " + server;
    boolean replies = fault.process() < serverCount && !fault.group().contains(serverCount);
    String traffic =
        fault.bothWays()
            ? "traffic between %s and %s was".formatted(who, where)
            : replies
                ? "replies from %s to %s were".formatted(where, who)
                : "requests from %s to %s were".formatted(who, where);
    String length = " for " + Durations.format(until - since);
    String detail =
        switch (fault.kind()) {
          case DELAY -> traffic + " delayed by " + Durations.format(fault.amount()) + length;
          case PARTITION -> traffic + " held back" + length;
          case LOSS -> traffic + " lost" + length;
          case RESET -> who + "'s connection to " + where + " was reset";
          case PAUSE -> who + " stalled" + length;
          case CRASH -> who + " was killed";
          default -> fault.during(0, until - since).applied(since, until, any -> who).detail();
        };
    List<String> targets = client < 0 ? List.of() : List.of(who);
    return new AppliedFault(
        fault.kind().toString(),
        targets,
        null,
        since,
        fault.kind() == FaultKind.CRASH ? null : until,
        detail);
  }
}
