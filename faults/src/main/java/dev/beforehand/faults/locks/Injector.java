package dev.beforehand.faults.locks;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.toxiproxy.ToxiproxyException;
import dev.beforehand.histories.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Applies faults, heals them and records them. */
final class Injector implements AutoCloseable {
  private static final Duration LEAST_FOR_A_RESTART = Duration.ofMinutes(2);

  private final LockSetup setup;
  private final Journal journal;
  private final Network network;
  private final Servers servers;
  private final List<Contender> clients;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("fault"));
  private final ExecutorService restarts =
      Executors.newSingleThreadExecutor(Threads.named("restart"));
  private final Set<Active> active = ConcurrentHashMap.newKeySet();

  Injector(Stage stage, Network network, Servers servers, List<Contender> clients) {
    this.setup = stage.setup();
    this.journal = stage.journal();
    this.network = network;
    this.servers = servers;
    this.clients = clients;
  }

  /** A fault that has begun. */
  final class Active {
    private final Strike strike;
    private final long since = journal.now();
    private Runnable cure = () -> {};

    private Active(Strike strike) {
      this.strike = strike;
    }

    void heal() {
      if (active.contains(this)) {
        try {
          cure.run();
        } catch (ToxiproxyException e) {
          throw new Spoiled(
              "the fault " + strike.kind() + " could not be healed: " + e.getMessage());
        }
        record();
      }
    }

    private void record() {
      if (active.remove(this)) {
        journal.add(strike.applied(since, journal.now(), setup.servers().size()));
      }
    }
  }

  /** Returns when the plan's last fault has healed. */
  void carryOut(Plan plan) throws InterruptedException {
    ExecutorCompletionService<Plan.Entry> done = new ExecutorCompletionService<>(threads);
    List<Future<?>> faults = new ArrayList<>();
    plan.entries().forEach(entry -> faults.add(done.submit(() -> carryOut(entry))));
    for (int left = faults.size(); left > 0; left--) {
      try {
        done.take().get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof Spoiled spoiled ? spoiled : new IllegalStateException(e);
      }
    }
  }

  private Plan.Entry carryOut(Plan.Entry entry) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(entry.start().toNanos());
    Duration limit = setup.lease().plus(setup.hold()).multipliedBy(setup.clients());
    Ambush ambush = new Ambush();
    if (entry.prey() != Fault.ANY) {
      clients.get(entry.prey()).lure(ambush, limit);
    }
    if (entry.strike().kind() != FaultKind.PAUSE) {
      // To keep a lease waiting while the fault is applied would be a pause that nobody planned.
      ambush.letGo();
    }
    Active fault = apply(entry.strike());
    ambush.letGo();
    if (active.contains(fault)) {
      TimeUnit.NANOSECONDS.sleep(entry.length().toNanos());
      fault.heal();
    }
    ambush.heal();
    return entry;
  }

  /** Begins a fault. A reset, a crash and a restart are over when this returns. */
  Active apply(Strike strike) throws InterruptedException {
    Active fault = new Active(strike);
    active.add(fault);
    try {
      switch (strike.kind()) {
        case DELAY -> fault.cure = network.delay(strike, strike.latency());
        case PARTITION -> fault.cure = network.delay(strike, Network.HELD);
        case LOSS -> fault.cure = network.lose(strike);
        case PAUSE -> fault.cure = pause(strike);
        default -> {
          strikeOnce(strike);
          fault.record();
        }
      }
    } catch (ToxiproxyException e) {
      throw new Spoiled("the fault " + strike.kind() + " could not be applied: " + e.getMessage());
    }
    return fault;
  }

  /** A driver's own threads cannot be stopped, so what they send and receive is held. */
  private Runnable pause(Strike strike) {
    Gate gate = clients.get(strike.client()).gate;
    gate.close();
    Runnable deliver = network.delay(strike, Network.HELD);
    return () -> {
      deliver.run();
      gate.open();
    };
  }

  private void strikeOnce(Strike strike) throws InterruptedException {
    switch (strike.kind()) {
      case RESET -> network.reset(strike);
      case CRASH -> {
        clients.get(strike.client()).kill();
        network.sever(strike.client());
      }
      default -> restart(strike.server());
    }
  }

  private void restart(int server) throws InterruptedException {
    long limit = LEAST_FOR_A_RESTART.plus(setup.patience()).toNanos();
    String problem = "the fault restart could not be applied: the hook ";
    try {
      restarts
          .submit(
              () -> {
                servers.restart(server, network);
                return true;
              })
          .get(limit, TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw new Spoiled(problem + "failed with " + Threads.describe(e));
    } catch (TimeoutException e) {
      throw new Spoiled(problem + "did not return in " + Durations.format(limit));
    }
  }

  void healAll() {
    List.copyOf(active).forEach(Active::heal);
  }

  /** Stops. A fault that is only half applied is recorded too, since it may explain an overlap. */
  @Override
  public void close() {
    threads.shutdownNow();
    restarts.shutdownNow();
    List.copyOf(active).forEach(Active::record);
  }
}
