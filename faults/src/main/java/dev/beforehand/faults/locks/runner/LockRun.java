package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.Deployment;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.live.LiveRun;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.HolderRendezvous;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.locks.client.LockShape;
import dev.beforehand.faults.services.runner.FaultInjector;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.Ending;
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

  private final LiveRun run;
  private final LiveClients<?> clients;
  private final FaultInjector injector;
  private final SplittableRandom random;
  private final Set<FaultKind> begun = EnumSet.noneOf(FaultKind.class);
  private final BitSet onLastTurn = new BitSet();
  private final BitSet finished = new BitSet();
  private boolean scripted;

  /** Starts the clock of a session that has passed its check. */
  LockRun(LockSession session, FaultInjector injector, AttemptPace pace, long seed) {
    this.session = session;
    this.injector = injector;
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
  }

  /** Plays the script, if there is one, and then lets the clients contend under the plan. */
  Ending play(Script.@Nullable Steps script, List<Fault> plan) throws InterruptedException {
    try (run) {
      if (script != null) {
        scripted = true;
        script.play(new ScriptInterpreter(session, this));
        session.faults.inForce().forEach(FaultTracker.InjectedFault::heal);
      } else if (session.usualGrant().renewed() && session.setup.shape().permits() == 1) {
        session.holdForLong(
            session.clients.get(0), session.clients.get(session.setup.shape().names()));
      }
      run.execute(
          () -> {
            run.follow(plan, this, session.progress::heal);
            IntStream.range(0, session.clients.size())
                .filter(client -> !session.clients.get(client).isKilled())
                .forEach(clients::start);
          });
      Ending ending = run.await();
      return ending.equals(Ending.SETTLED) ? takeAllPermits() : ending;
    }
  }

  /** Shows that a semaphore has lost no permit: as many clients as it has must hold it at once. */
  private Ending takeAllPermits() throws InterruptedException {
    LockShape shape = session.setup.shape();
    long patience = session.setup.patience().toNanos();
    for (int name = 0; shape.permits() > 1 && name < shape.names(); name++) {
      List<ClientWorker> askers =
          IntStream.iterate(
                  name, client -> client < session.clients.size(), client -> client + shape.names())
              .mapToObj(session.clients::get)
              .filter(client -> !client.isKilled())
              .limit(shape.permits())
              .toList();
      for (ClientWorker asker : askers) {
        if (!ServiceSession.ends(
            asker.submit(asker::acquireAtLast),
            session.setup.patience().plus(session.setup.lease()))) {
          return Ending.gaveUp(session.recorder.now(), patience);
        }
      }
      for (ClientWorker asker : askers) {
        session.join(asker.submit(asker::release));
      }
    }
    return Ending.SETTLED;
  }

  /** Applies a fault at once. */
  FaultTracker.InjectedFault apply(Fault fault) throws InterruptedException {
    int client = injector.clientOf(fault);
    if (fault.kind() == FaultKind.CRASH) {
      run.execute(() -> clients.crash(client));
    }
    return client >= 0 && injector.cutsOff(fault) && session.clients.get(client).holdsLease()
        ? injector.apply(fault, sleepCheck(fault.kind(), session.clients.get(client)))
        : injector.apply(fault);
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
        session.markUntested(
            "the fault %s tested nothing: %s's rivals slept through it, inside one call of tryAcquire"
                .formatted(kind, holder.name));
      }
    };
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
    int struck = injector.clientOf(fault);
    ClientWorker target =
        struck >= 0
            ? session.clients.get(struck)
            : session.clients.stream()
                .filter(client -> !client.isKilled())
                .findFirst()
                .orElseThrow();
    HolderRendezvous rendezvous = new HolderRendezvous();
    if (aimed) {
      target.awaitHolder(
          rendezvous, setup.lease().plus(setup.hold()).multipliedBy(setup.clients()));
    }
    if (fault.kind() != FaultKind.PAUSE || struck < 0) {
      // Keeping the holder waiting while the fault is applied would add an unplanned pause.
      rendezvous.letGo();
    }
    FaultTracker.InjectedFault injected = apply(fault);
    rendezvous.letGo();
    return injected.onHeal(rendezvous::heal);
  }
}
