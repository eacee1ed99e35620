package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.services.cuts.CaseFault;
import dev.beforehand.faults.services.cuts.ExchangeCutter;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The steps that a cut and a failover of a lock have in common. */
abstract class LockCase {
  final Cut.Phase phase;
  final CaseClients clients;
  final LockSession session;
  final ClientWorker victim;
  final ClientWorker rival;
  final ClientWorker third;
  final CaseFault fault;
  final long lease;
  final long patience;
  private final Map<Future<?>, ClientWorker> tasks = new LinkedHashMap<>();

  LockCase(Cut.Phase phase, CaseClients clients, CaseFault fault) {
    this.phase = phase;
    this.clients = clients;
    this.fault = fault;
    session = clients.session;
    victim = clients.victim();
    rival = clients.rival();
    third = clients.third();
    patience = session.setup.patience().toNanos();
    // A server may give more than was asked for.
    lease = Math.min(Math.max(session.setup.lease().toNanos(), victim.lease()), patience / 2);
  }

  /**
   * Plays the case to its end.
   *
   * @throws IncompleteRunException if a step with no fault goes wrong
   */
  abstract Ending play() throws InterruptedException;

  /** Brings the lock to where the victim's call of this phase comes next. */
  final void prepare(Cut.Phase next) throws InterruptedException {
    if (next == Cut.Phase.ACQUIRE) {
      return;
    }
    if (next == Cut.Phase.TAKEOVER) {
      clients.leaveExpiredLock();
      return;
    }
    ClientWorker holder = next == Cut.Phase.WAIT ? rival : victim;
    run(
        holder,
        () -> {
          holder.takeFreeLock();
          holder.read();
        });
    run(victim, victim::stopRenewing);
    Thread.sleep(ExchangeCutter.AFTER_CALL_MILLIS);
    if (next == Cut.Phase.RENEW) {
      // A renewal right after the grant would promise nothing new.
      TimeUnit.NANOSECONDS.sleep(lease / 4);
    }
  }

  final void makeCall(Cut.Phase of) throws InterruptedException {
    switch (of) {
      case ACQUIRE, TAKEOVER -> {
        victim.tryFreeLock();
        victim.read();
      }
      case WAIT -> {
        victim.tryOnce();
        victim.read();
      }
      case RENEW -> victim.renew();
      case RELEASE -> giveBack(victim);
      default -> {}
    }
  }

  /** Ends a case whose fault never struck. */
  final Ending abandon() throws InterruptedException {
    finish(victim);
    finish(rival);
    return Ending.UNSETTLED;
  }

  final Ending ending(boolean allWereServed) {
    return allWereServed ? Ending.SETTLED : Ending.gaveUp(session.recorder.now(), patience);
  }

  /** Has a client ask until it holds the lock. */
  final void request(ClientWorker client) {
    start(
        client,
        () -> {
          client.acquireAtLast();
          client.read();
        });
  }

  /** Has a client ask once, and give back what it gets. */
  final void tryTurn(ClientWorker client) throws InterruptedException {
    run(
        client,
        () -> {
          client.tryOnce();
          client.read();
          giveBack(client);
        });
  }

  /**
   * Waits until a client holds the lock, or has been refused for long enough to show that it is
   * stuck.
   *
   * @param leaseBefore the lease of the holder that has just released it, if that was a rival
   */
  final boolean awaitGrant(ClientWorker client, long leaseBefore) throws InterruptedException {
    long start = session.recorder.now();
    // A half more than the checker allows a lease to expire in, or a release to take effect in.
    long enough = Math.max(Math.max(3 * lease, Durations.SECOND), leaseBefore / 2) * 3 / 2;
    await(
        () -> client.holds() || client.refusedAttemptAt() - start > enough,
        Math.max(patience, enough) + lease);
    return client.holds();
  }

  final void finish(ClientWorker client) throws InterruptedException {
    run(client, () -> giveBack(client));
  }

  static void giveBack(ClientWorker client) throws InterruptedException {
    client.writeIfPromised();
    client.release();
  }

  /** Gives a client a task, and does not wait for it. */
  final void start(ClientWorker client, ServiceSession.ClientTask task) {
    tasks.put(client.submit(task), client);
  }

  /** Likewise, with a way to see when it has ended. */
  final Future<?> submit(ClientWorker client, ServiceSession.ClientTask task) {
    Future<?> future = client.submit(task);
    tasks.put(future, client);
    return future;
  }

  final void run(ClientWorker client, ServiceSession.ClientTask task) throws InterruptedException {
    if (!ServiceSession.ends(client.submit(task), Duration.ofNanos(2 * patience))) {
      throw new IncompleteRunException("the case waited in vain for " + client.name);
    }
  }

  /** Waits for a condition, up to a limit, and throws if a live client's task has failed. */
  final void await(BooleanSupplier condition, long nanos) throws InterruptedException {
    session.await(condition, nanos);
    for (Map.Entry<Future<?>, ClientWorker> task : tasks.entrySet()) {
      if (task.getKey().isDone() && !task.getValue().isKilled()) {
        ServiceSession.ends(task.getKey(), Duration.ZERO);
      }
    }
  }
}
