package dev.beforehand.faults.locks.runner;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.TcpProxy;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.util.Durations;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the faults of a real-lock run. In a {@link Fault} the servers are the processes from 0,
 * and the clients follow. The links from a client carry requests, and those to it replies.
 */
final class LockFaultInjector {
  private static final Duration LEAST_FOR_A_RESTART = Duration.ofMinutes(2);

  private final LockSession session;
  private final ProxyGroup network;
  private final LockServers servers;
  private final int serverCount;
  private final IntConsumer onKill;
  private volatile @Nullable String untested;

  LockFaultInjector(
      LockSession session, ProxyGroup network, LockServers servers, IntConsumer onKill) {
    this.session = session;
    this.network = network;
    this.servers = servers;
    this.serverCount = session.setup.servers().size();
    this.onKill = onKill;
  }

  /** Says which fault put nothing to the test, if one did. */
  @Nullable String untestedFault() {
    return untested;
  }

  /** The one client that a fault affects, if it is only one. */
  @Nullable ClientWorker clientOf(Fault fault) {
    int client = Math.max(fault.process(), fault.peer()) - serverCount;
    return client < 0 ? null : session.clients.get(client);
  }

  /** Begins a fault. A reset, a crash and a restart are over when this returns. */
  FaultTracker.InjectedFault apply(Fault fault) throws InterruptedException {
    ClientWorker client = clientOf(fault);
    var injected =
        session
            .faults
            .begin(
                fault.kind(),
                client == null ? null : client.name,
                session.recorder.now(),
                (since, until) -> describe(fault, since, until))
            .record();
    boolean cutsOff =
        fault.kind() != FaultKind.DELAY
            && fault.bothWays()
            && (serverCount == 1 || serverOf(fault) == Fault.ANY);
    if (cutsOff && client != null && client.holdsLease() && lasts(fault)) {
      injected.onHeal(sleepCheck(fault.kind(), client));
    }
    try {
      switch (fault.kind()) {
        case DELAY ->
            onProxies(fault, injected, (proxy, way) -> proxy.delay(way, fault.amount(), 0));
        case LOSS -> onProxies(fault, injected, TcpProxy::blackhole);
        case PARTITION -> holdBack(fault, injected);
        case PAUSE -> {
          // A driver's own threads cannot be stopped, so what they send and receive is held.
          requireNonNull(client).gate.close();
          holdBack(fault, injected);
          injected.onHeal(client.gate::open);
        }
        case RESET ->
            network.proxies(links(fault, Relay.Flow.REQUESTS)).forEach(TcpProxy::disconnect);
        case CRASH -> {
          requireNonNull(client).kill();
          onKill.accept(fault.process() - serverCount);
          network.proxies(links(fault, Relay.Flow.REQUESTS)).forEach(TcpProxy::disconnectForGood);
        }
        default ->
            servers.restart(
                fault.process(), network, LEAST_FOR_A_RESTART.plus(session.setup.patience()));
      }
    } catch (ToxiproxyException e) {
      throw new IncompleteRunException(
          "the fault " + fault.kind() + " could not be applied: " + e.getMessage());
    }
    if (!lasts(fault)) {
      injected.end();
    }
    return injected;
  }

  private static boolean lasts(Fault fault) {
    return !Set.of(FaultKind.RESET, FaultKind.CRASH, FaultKind.RESTART).contains(fault.kind());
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
      for (int client = 0; client < session.relays.size(); client++) {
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

  /**
   * A holder that is cut off from now for longer than its lease is tested only if a rival tries
   * meanwhile.
   */
  private Runnable sleepCheck(FaultKind kind, ClientWorker holder) {
    long since = session.recorder.now();
    long began = System.nanoTime();
    long expiry = since + holder.lease();
    List<ClientWorker> rivals =
        session.clients.stream().filter(client -> !client.equals(holder)).toList();
    return () -> {
      if (rivals.stream()
              .anyMatch(rival -> rival.isInAttempt() && !session.faults.struck(rival.name, began))
          && session.recorder.now() - expiry > holder.lease() * 9 / 10
          && rivals.stream()
              .allMatch(rival -> rival.attemptedAt() < expiry && rival.grantedAt() < since)) {
        untested =
            "the fault %s tested nothing: %s's rivals slept through it, inside one call of tryAcquire"
                .formatted(kind, holder.name);
      }
    };
  }

  private AppliedFault describe(Fault fault, long since, long until) {
    ClientWorker client = clientOf(fault);
    String who = client == null ? "every client" : client.name;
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
          default -> where + " restarted";
        };
    List<String> targets = client == null ? List.of() : List.of(who);
    return new AppliedFault(
        fault.kind().toString(),
        targets,
        null,
        since,
        fault.kind() == FaultKind.CRASH ? null : until,
        detail);
  }
}
