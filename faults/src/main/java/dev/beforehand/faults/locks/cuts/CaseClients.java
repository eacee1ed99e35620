package dev.beforehand.faults.locks.cuts;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.IncompleteRunException;
import dev.beforehand.faults.locks.client.LockRunContext;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.PreflightCheck;
import dev.beforehand.faults.locks.client.ReconnectingClient;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The three clients of one case, on a lock name of its own, each behind a relay. The victim is the
 * one whose exchange is cut. For a takeover there is a fourth, which dies while it holds the lock.
 * Further clients hold all permits of a semaphore but one, for which the three then contend.
 */
final class CaseClients implements AutoCloseable {
  private static final int DEAD_HOLDER = 3;

  /**
   * Starting drivers is most of a case's work. With few cases doing so at once, a slow machine gets
   * fewer cases side by side, and not drivers that time out and are started again.
   */
  private static final Semaphore CONNECTING =
      new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors()), true);

  final String lock = "beforehand-" + UUID.randomUUID();
  private final LockRunSettings setup;
  private final List<Relay> relays = new ArrayList<>();
  private final List<ReconnectingClient> connections = new ArrayList<>();
  private final List<ClientWorker> workers = new ArrayList<>();
  private @Nullable ExchangeCutter cutter;

  private List<ClientWorker> bystanders = List.of();
  private boolean tokens;
  private boolean leased;

  CaseClients(LockRunSettings setup) {
    this.setup = setup;
  }

  /**
   * Connects the clients, gives each a turn that is not recorded, and starts the run's clock.
   *
   * @throws InputException if a client cannot use the lock
   * @throws IncompleteRunException if a free permit is refused
   */
  LockRunContext start(Duration leaseOfRivals, boolean forTakeover, Cut.Readers readers)
      throws InterruptedException {
    List<Duration> leases = new ArrayList<>(List.of(setup.lease(), leaseOfRivals, leaseOfRivals));
    if (forTakeover) {
      leases.add(setup.lease());
    }
    int firstBystander = leases.size();
    leases.addAll(Collections.nCopies(setup.shape().permits() - 1, CutRunner.longLease(setup)));
    PreflightCheck.Result[] rehearsed;
    CONNECTING.acquire();
    try {
      rehearsed = connect(leases);
    } finally {
      CONNECTING.release();
    }
    tokens = rehearsed[0].grant().token() != null;
    leased = rehearsed[0].grant().lease() != null;
    cutter().awaitQuiet();
    LockRunContext context = LockRunContext.of(setup);
    for (int client = 0; client < relays.size(); client++) {
      workers.add(
          new ClientWorker(
              StepFunction.name(client),
              context,
              connections.get(client),
              rehearsed[client],
              AttemptPace.forCut(setup.lease()),
              new SplittableRandom(client)));
    }
    victim().askShared(readers != Cut.Readers.NONE);
    rival().askShared(readers == Cut.Readers.VICTIM_AND_RIVAL);
    bystanders = workers.subList(firstBystander, workers.size());
    for (ClientWorker bystander : bystanders) {
      bystander.takeFreeLock();
    }
    return context;
  }

  /** Gives back the permits that the three did not contend for. */
  void releaseOtherPermits() throws InterruptedException {
    for (ClientWorker bystander : bystanders) {
      bystander.release();
    }
  }

  private PreflightCheck.Result[] connect(List<Duration> leases) throws InterruptedException {
    for (Duration lease : leases) {
      Relay relay = new Relay(setup.targets());
      relays.add(relay);
      if (cutter == null) {
        cutter = new ExchangeCutter(relay, lock);
        relay.tap(cutter);
      }
      connections.add(new ReconnectingClient(setup, LockRunSettings.through(relay, lock, lease)));
    }
    // The victim goes last, so that its connections have not been idle for long.
    PreflightCheck.Result[] rehearsed = new PreflightCheck.Result[relays.size()];
    for (int client = relays.size() - 1; client >= 0; client--) {
      rehearsed[client] = PreflightCheck.run(setup, connections.get(client), relays.get(client));
    }
    return rehearsed;
  }

  ClientWorker victim() {
    return workers.get(0);
  }

  ClientWorker rival() {
    return workers.get(1);
  }

  ClientWorker third() {
    return workers.get(2);
  }

  ExchangeCutter cutter() {
    return requireNonNull(cutter);
  }

  boolean givesTokens() {
    return tokens;
  }

  boolean givesLeases() {
    return leased;
  }

  /**
   * Has the fourth client take the lock and die, and waits until its lease has run out.
   *
   * @throws IncompleteRunException if it does not get the lock
   */
  void leaveExpiredLock() throws InterruptedException {
    ClientWorker holder = workers.get(DEAD_HOLDER);
    holder.takeFreeLock();
    holder.kill();
    disconnect(DEAD_HOLDER);
    TimeUnit.NANOSECONDS.sleep(Math.min(holder.lease(), setup.patience().toNanos()) * 5 / 4);
  }

  /** Lets the servers see that a dead victim is gone. */
  void disconnectVictim() {
    disconnect(0);
  }

  private void disconnect(int client) {
    relays.get(client).disconnectForGood();
    connections.get(client).close();
  }

  /** Ends the renewals, so that the history can be closed. */
  void stop() {
    workers.forEach(ClientWorker::stop);
  }

  @Override
  public void close() {
    workers.forEach(ClientWorker::halt);
    ReconnectingClient.closeAll(connections, setup);
    relays.forEach(Relay::close);
  }
}
