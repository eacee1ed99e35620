package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.HolderRendezvous;
import dev.beforehand.faults.locks.client.IncompleteRunException;
import dev.beforehand.faults.locks.client.LockRunContext;
import dev.beforehand.faults.locks.client.LockRunRecorder;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.PauseGate;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.TcpProxy;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Applies the faults of a real-lock run, heals them and records them. */
final class LockFaultInjector implements AutoCloseable {
  private static final Duration LEAST_FOR_A_RESTART = Duration.ofMinutes(2);

  private final LockRunSettings setup;
  private final LockRunRecorder recorder;
  private final ProxyGroup network;
  private final LockRunContext context;
  private final List<Relay> relays;
  private final LockServers servers;
  private final List<ClientWorker> clients;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("fault"));
  private final ExecutorService restarts =
      Executors.newSingleThreadExecutor(DaemonThreads.named("restart"));
  private final Set<InjectedFault> active = ConcurrentHashMap.newKeySet();
  private volatile @Nullable String untested;

  LockFaultInjector(
      LockRunContext context,
      ProxyGroup network,
      List<Relay> relays,
      LockServers servers,
      List<ClientWorker> clients) {
    this.setup = context.setup();
    this.recorder = context.recorder();
    this.context = context;
    this.network = network;
    this.relays = relays;
    this.servers = servers;
    this.clients = clients;
  }

  /** A fault that has begun. */
  final class InjectedFault {
    private final LockFault fault;
    private final long since = recorder.now();
    private final long began = System.nanoTime();
    private final Runnable endExposure;
    private final boolean hitHolder;
    private Runnable undo = () -> {};

    private InjectedFault(LockFault fault) {
      this.fault = fault;
      hitHolder = fault.client() != Fault.ANY && clients.get(fault.client()).holdsLease();
      endExposure =
          context
              .exposure()
              .begin(fault.client() == Fault.ANY ? null : StepFunction.name(fault.client()));
    }

    void heal() {
      if (active.contains(this)) {
        noteIfSleptThrough();
        try {
          undo.run();
        } catch (ToxiproxyException e) {
          throw new IncompleteRunException(
              "the fault " + fault.kind() + " could not be healed: " + e.getMessage());
        }
        record();
      }
    }

    /**
     * A holder that was cut off for longer than its lease was tested only if a rival tried
     * meanwhile.
     */
    private void noteIfSleptThrough() {
      if (!fault.cutsOff(setup.servers().size()) || !hitHolder) {
        return;
      }
      ClientWorker holder = clients.get(fault.client());
      long expiry = since + holder.lease();
      List<ClientWorker> rivals =
          clients.stream().filter(client -> !client.equals(holder)).toList();
      boolean asleep =
          rivals.stream()
              .anyMatch(
                  rival -> rival.isInAttempt() && !context.exposure().struck(rival.name, began));
      if (asleep
          && recorder.now() - expiry > holder.lease() * 9 / 10
          && rivals.stream()
              .allMatch(rival -> rival.attemptedAt() < expiry && rival.grantedAt() < since)) {
        untested =
            "the fault %s tested nothing: %s's rivals slept through it, inside one call of tryAcquire"
                .formatted(fault.kind(), holder.name);
      }
    }

    private void record() {
      if (active.remove(this)) {
        endExposure.run();
        recorder.add(fault.applied(since, recorder.now(), setup.servers().size()));
      }
    }
  }

  /** Says which fault put nothing to the test, if one did. */
  @Nullable String untestedFault() {
    return untested;
  }

  /** Returns when the plan's last fault has healed. */
  @SuppressWarnings("FutureReturnValueIgnored") // The completion service gives each future back.
  void execute(LockFaultPlan plan) throws InterruptedException {
    var done = new ExecutorCompletionService<LockFaultPlan.PlannedFault>(threads);
    plan.entries().forEach(entry -> done.submit(() -> execute(entry)));
    for (int left = plan.entries().size(); left > 0; left--) {
      ClientWorker.ends(done.take(), Duration.ZERO);
    }
  }

  private LockFaultPlan.PlannedFault execute(LockFaultPlan.PlannedFault entry)
      throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(entry.start().toNanos());
    Duration limit = setup.lease().plus(setup.hold()).multipliedBy(setup.clients());
    HolderRendezvous rendezvous = new HolderRendezvous();
    if (entry.target() != Fault.ANY) {
      clients.get(entry.target()).awaitHolder(rendezvous, limit);
    }
    if (entry.fault().kind() != FaultKind.PAUSE) {
      // Keeping the holder waiting while the fault is applied would add an unplanned pause.
      rendezvous.letGo();
    }
    InjectedFault injected = apply(entry.fault());
    rendezvous.letGo();
    if (active.contains(injected)) {
      TimeUnit.NANOSECONDS.sleep(entry.length().toNanos());
      injected.heal();
    }
    rendezvous.heal();
    return entry;
  }

  /** Begins a fault. A reset, a crash and a restart are over when this returns. */
  InjectedFault apply(LockFault fault) throws InterruptedException {
    InjectedFault injected = new InjectedFault(fault);
    active.add(injected);
    long nanos = fault.latency().toNanos();
    try {
      switch (fault.kind()) {
        case DELAY -> injected.undo = onLinks(fault, (proxy, way) -> proxy.delay(way, nanos, 0));
        case PARTITION -> injected.undo = silence(fault);
        case LOSS -> injected.undo = onLinks(fault, TcpProxy::blackhole);
        case PAUSE -> injected.undo = pause(fault);
        default -> {
          applyInstantFault(fault);
          injected.record();
        }
      }
    } catch (ToxiproxyException e) {
      throw new IncompleteRunException(
          "the fault " + fault.kind() + " could not be applied: " + e.getMessage());
    }
    return injected;
  }

  /** A driver's own threads cannot be stopped, so what they send and receive is held. */
  private Runnable pause(LockFault fault) {
    PauseGate gate = clients.get(fault.client()).gate;
    gate.close();
    Runnable deliver = silence(fault);
    return () -> {
      deliver.run();
      gate.open();
    };
  }

  /**
   * Holds traffic back in the relays, since Toxiproxy would let closes and new connections through.
   */
  private Runnable silence(LockFault fault) {
    List<Runnable> heals = new ArrayList<>();
    for (int client = 0; client < relays.size(); client++) {
      for (int server = 0; server < setup.servers().size(); server++) {
        for (ToxicDirection way :
            fault.covers(client, server) ? fault.directions() : Set.<ToxicDirection>of()) {
          heals.add(
              relays
                  .get(client)
                  .hold(
                      server,
                      way == ToxicDirection.UPSTREAM ? Relay.Flow.REQUESTS : Relay.Flow.REPLIES));
        }
      }
    }
    return () -> heals.forEach(Runnable::run);
  }

  /** Begins a fault in each of its directions on each of its links, and returns what heals it. */
  private Runnable onLinks(LockFault fault, BiFunction<TcpProxy, ToxicDirection, Runnable> begin) {
    return network.apply(
        fault::covers,
        proxy -> {
          List<Runnable> heals =
              fault.directions().stream().map(way -> begin.apply(proxy, way)).toList();
          return () -> heals.forEach(Runnable::run);
        });
  }

  private void applyInstantFault(LockFault fault) throws InterruptedException {
    switch (fault.kind()) {
      case RESET -> network.proxies(fault::covers).forEach(TcpProxy::disconnect);
      case CRASH -> {
        clients.get(fault.client()).kill();
        network.proxies(fault::covers).forEach(TcpProxy::disconnectForGood);
      }
      default -> restart(fault.server());
    }
  }

  private void restart(int server) throws InterruptedException {
    long limit = LEAST_FOR_A_RESTART.plus(setup.patience()).toNanos();
    String problem = "the fault restart could not be applied: the hook ";
    try {
      restarts.submit(() -> servers.restart(server, network)).get(limit, TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw new IncompleteRunException(problem + "failed with " + RootCause.describe(e));
    } catch (TimeoutException e) {
      throw new IncompleteRunException(problem + "did not return in " + Durations.format(limit));
    }
  }

  void healAll() {
    List.copyOf(active).forEach(InjectedFault::heal);
  }

  /** Stops. A fault that is only half applied is recorded too, since it may explain an overlap. */
  @Override
  public void close() {
    threads.shutdownNow();
    restarts.shutdownNow();
    List.copyOf(active).forEach(InjectedFault::record);
  }
}
