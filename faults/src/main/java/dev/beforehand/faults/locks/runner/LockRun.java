package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.Deployment;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.live.LiveRun;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.HolderRendezvous;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.LockMode;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.workloads.Workloads;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run on a real lock, from its first recorded call to its end. The clients take turns until the
 * faults have healed and the run has enough grants, and then one more each, to show that the lock
 * still works.
 */
final class LockRun implements Deployment {
  private final LockSession session;
  private final LockServers servers;
  private final LiveRun run;
  private final LiveClients<?> clients;
  private final LockFaultInjector injector;
  private final SplittableRandom random;
  private final Set<FaultKind> begun = EnumSet.noneOf(FaultKind.class);
  private final BitSet onLastTurn = new BitSet();
  private final BitSet finished = new BitSet();
  private boolean scripted;

  /** Starts the clock of a session that has passed its check. */
  LockRun(
      LockSession session, LockServers servers, ProxyGroup network, AttemptPace pace, long seed) {
    this.session = session;
    this.servers = servers;
    this.random = new SplittableRandom(seed);
    this.run = new LiveRun(session.start(pace, random));
    LockRunSettings setup = session.setup;
    long hold = setup.hold().toNanos();
    // Without a break, an unfair lock would go to the same client for ever.
    DurationRange upToHold = new DurationRange(0, hold);
    var load =
        new LiveClients.Load(
            setup.clients(), upToHold, upToHold, hold, 0, setup.patience().toNanos());
    var workload =
        session.clients.get(0).isReadWrite() ? Workloads.lock().readWrite() : Workloads.lock();
    this.clients = new LiveClients<>(run, this, workload, load, random.split());
    this.injector =
        new LockFaultInjector(
            session, network, servers, client -> run.execute(() -> clients.crash(client)));
  }

  /** Plays the script, if there is one, and then lets the clients contend under the plan. */
  Ending play(Script.@Nullable Steps script, List<Fault> plan) throws InterruptedException {
    try (run) {
      if (script != null) {
        scripted = true;
        script.play(new ScriptInterpreter(session, injector, servers));
        session.faults.inForce().forEach(FaultTracker.InjectedFault::heal);
      }
      run.execute(
          () -> {
            run.follow(plan, this, session.progress::heal);
            IntStream.range(0, session.clients.size())
                .filter(client -> !session.clients.get(client).isKilled())
                .forEach(clients::start);
          });
      Ending ending = run.await();
      if (ending.patience() != null) {
        requireServersAreUp();
      }
      return ending;
    }
  }

  /** Why the run did not test what it was meant to, if so. */
  @Nullable String doubt() {
    String unexplained = session.unexplainedFailures();
    return unexplained != null ? unexplained : injector.untestedFault();
  }

  /** A server that is gone says nothing about its lock. */
  private void requireServersAreUp() {
    try {
      servers.requireReachable();
    } catch (InputException e) {
      throw new IncompleteRunException(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public boolean wantsCalls(int client) {
    return !finished.get(client);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
  public void send(Call call, Consumer<Completion> done) {
    ClientWorker worker = session.clients.get(call.client());
    if (!call.holds() && (scripted || session.progress.hasDone(session.setup.grants()))) {
      onLastTurn.set(call.client());
    }
    boolean shared =
        call.invocation().argument() == LockMode.SHARED && !onLastTurn.get(call.client());
    worker.submit(
        () -> {
          try {
            boolean ok = call.holds() ? giveBack(worker) : take(worker, shared);
            run.execute(
                () -> done.accept(ok ? Completion.ok(null) : Completion.info("the driver failed")));
          } catch (RuntimeException | Error e) {
            if (!worker.isKilled()) {
              run.fail(e);
            }
          }
        });
  }

  private static boolean take(ClientWorker worker, boolean shared) throws InterruptedException {
    // A script may have left it holding the lock.
    if (worker.holds()) {
      giveBack(worker);
    }
    worker.askShared(shared);
    boolean granted = worker.acquire();
    if (granted) {
      worker.read();
      worker.meetFaults();
    }
    return granted;
  }

  private static boolean giveBack(ClientWorker worker) throws InterruptedException {
    worker.write();
    boolean released = worker.release();
    worker.requireFewHangs();
    return released;
  }

  @Override
  public void ended(Call call, Completion end, long time) {
    finished.set(call.client(), call.holds() && onLastTurn.get(call.client()));
  }

  /**
   * Most faults wait until their client is between its read and its write. By chance alone few
   * would find it there.
   */
  @Override
  public FaultTracker.InjectedFault begin(Fault fault) throws InterruptedException {
    LockRunSettings setup = session.setup;
    boolean aimed =
        run.call(
            () ->
                begun.add(fault.kind())
                    || fault.kind() == FaultKind.PAUSE
                    || fault.durationNanos() >= 2 * setup.lease().toNanos()
                    || random.nextInt(4) > 0);
    ClientWorker target = injector.clientOf(fault);
    if (target == null) {
      target =
          session.clients.stream().filter(client -> !client.isKilled()).findFirst().orElseThrow();
    }
    HolderRendezvous rendezvous = new HolderRendezvous();
    if (aimed) {
      target.awaitHolder(
          rendezvous, setup.lease().plus(setup.hold()).multipliedBy(setup.clients()));
    }
    if (fault.kind() != FaultKind.PAUSE) {
      // Keeping the holder waiting while the fault is applied would add an unplanned pause.
      rendezvous.letGo();
    }
    FaultTracker.InjectedFault injected = injector.apply(fault);
    rendezvous.letGo();
    return injected.onHeal(rendezvous::heal);
  }
}
