package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.live.Stopwatch;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Plays one case. The victim's call is cut while a rival polls, and the cut heals. A third client
 * then polls behind the rival, until the victim is done and for more than a lease longer. At the
 * end each live client must get the lock in turn.
 */
final class CutCase {
  /** How long a call's traffic may go on after it has returned. */
  static final long AFTER_CALL_MILLIS = 40;

  private static final long TICK_MILLIS = 5;
  private static final Duration DRIVERS_TIMEOUT = Duration.ofSeconds(2);

  private final Cut cut;
  private final CaseClients clients;
  private final LockSession session;
  private final ClientWorker victim;
  private final ClientWorker rival;
  private final ClientWorker third;
  private final CutFault fault;
  private final long lease;
  private final long patience;
  private final List<Future<?>> tasks = new ArrayList<>();

  CutCase(Cut cut, CaseClients clients) {
    this.cut = cut;
    this.clients = clients;
    session = clients.session;
    victim = clients.victim();
    rival = clients.rival();
    third = clients.third();
    fault = new CutFault(cut, session, victim);
    // A server may give more than was asked for.
    lease =
        Math.min(
            Math.max(session.setup.lease().toNanos(), victim.lease()),
            session.setup.patience().toNanos() / 2);
    patience = session.setup.patience().toNanos();
  }

  boolean reachedCut() {
    return fault.isMade();
  }

  /** Whether a grant that no fault struck took half its lease or more. */
  boolean hadSlowGrant() {
    return Stream.of(victim, rival, third)
        .anyMatch(client -> client.slowestGrant() >= client.lease() / 2);
  }

  /**
   * Plays the case to its end.
   *
   * @throws IncompleteRunException if a step with no fault goes wrong
   */
  Ending play(Rehearsal rehearsal, boolean byShape) throws InterruptedException {
    try {
      prepare();
      clients.cutter().begin(new ExchangeCutter.Target(cut, rehearsal, byShape, fault));
      Future<?> call = submit(victim, this::makeCall);
      await(() -> fault.isMade() || call.isDone(), patience);
      await(
          fault::isMade,
          cut.phase() == Cut.Phase.HOLD ? lease : 2 * AFTER_CALL_MILLIS * Durations.MILLISECOND);
      if (!clients.cutter().disarm()) {
        finish(victim);
        finish(rival);
        return Ending.UNSETTLED;
      }
      if (!rival.holds()) {
        request(rival);
      }
      awaitHealing(call);
    } finally {
      fault.heal();
    }
    session.progress.heal();
    return contend() ? Ending.SETTLED : Ending.gaveUp(session.recorder.now(), patience);
  }

  private void prepare() throws InterruptedException {
    if (cut.phase() == Cut.Phase.ACQUIRE) {
      return;
    }
    if (cut.phase() == Cut.Phase.TAKEOVER) {
      clients.leaveExpiredLock();
      return;
    }
    ClientWorker holder = cut.phase() == Cut.Phase.WAIT ? rival : victim;
    run(
        holder,
        () -> {
          holder.takeFreeLock();
          holder.read();
        });
    run(victim, victim::stopRenewing);
    Thread.sleep(AFTER_CALL_MILLIS);
    if (cut.phase() == Cut.Phase.RENEW) {
      // A renewal right after the grant would promise nothing new.
      TimeUnit.NANOSECONDS.sleep(lease / 4);
    }
  }

  private void makeCall() throws InterruptedException {
    switch (cut.phase()) {
      case ACQUIRE, TAKEOVER -> {
        victim.tryFreeLock();
        victim.read();
      }
      case WAIT -> {
        victim.tryOnce();
        victim.read();
      }
      case HOLD -> {}
      case RENEW -> victim.renew();
      case RELEASE -> {
        victim.writeIfPromised();
        victim.release();
      }
    }
  }

  private void awaitHealing(Future<?> call) throws InterruptedException {
    switch (cut.healing()) {
      case AT_ONCE -> {}
      case UNTIL_RIVAL_HOLDS -> await(rival::holds, 2 * lease);
      case UNTIL_RIVAL_RELEASES -> {
        await(rival::holds, 2 * lease);
        if (rival.holds()) {
          finish(rival);
          fault.heal();
          // The victim's call, which knows nothing of that turn, goes first.
          await(call::isDone, lease);
          request(rival);
        }
      }
      case UNTIL_CALL_RETURNS -> await(call::isDone, 2 * lease + DRIVERS_TIMEOUT.toNanos());
      case FOR_GOOD -> {
        if (cut.damage() == Cut.Damage.SILENT) {
          await(rival::holds, 2 * lease);
        }
        session.disconnect(0);
      }
    }
  }

  /** All that follows the healing. Tells whether each client was served. */
  private boolean contend() throws InterruptedException {
    Future<?> victimDone =
        victim.isKilled()
            ? CompletableFuture.completedFuture(true)
            : submit(victim, this::endVictimsHold);
    await(() -> victimDone.isDone() || rival.holds(), 2 * patience);
    if (!awaitGrant(rival, 0)) {
      return false;
    }
    request(third);
    if (victim.isKilled()) {
      await(third::holds, lease / 2);
    } else {
      await(victimDone::isDone, 2 * patience);
      // The victim's driver may think that it still has the lock, or clean up after its failure.
      await(third::holds, lease / 2);
      fault.stopTelling();
      if (!third.holds()) {
        run(
            victim,
            () -> {
              victim.tryOnce();
              victim.read();
              victim.writeIfPromised();
              victim.release();
            });
      }
      await(third::holds, lease * 3 / 4);
    }
    if (third.holds()) {
      finish(third);
      finish(rival);
    } else {
      finish(rival);
      if (!awaitGrant(third, rival.lease())) {
        return false;
      }
      finish(third);
    }
    if (!victim.isKilled()) {
      request(victim);
      if (!awaitGrant(victim, third.lease())) {
        return false;
      }
      finish(victim);
    }
    return true;
  }

  /**
   * Once its call has returned, a victim that holds the lock carries on briefly, and releases it.
   */
  private void endVictimsHold() throws InterruptedException {
    if (victim.holds()) {
      if (cut.phase() == Cut.Phase.RENEW) {
        victim.renew();
      }
      TimeUnit.NANOSECONDS.sleep(lease / 4);
      victim.writeIfPromised();
      victim.release();
    }
  }

  private void request(ClientWorker client) {
    tasks.add(
        client.submit(
            () -> {
              while (!client.acquire()) {
                TimeUnit.NANOSECONDS.sleep(LiveClients.RETRY_NANOS);
              }
              client.read();
            }));
  }

  /**
   * Waits until a client holds the lock, or has been refused for long enough to show that it is
   * stuck.
   *
   * @param leaseBefore the lease of the holder that has just released it, if that was a rival
   */
  private boolean awaitGrant(ClientWorker client, long leaseBefore) throws InterruptedException {
    long start = session.recorder.now();
    // A half more than the checker allows a lease to expire in, or a release to take effect in.
    long enough = Math.max(Math.max(3 * lease, Durations.SECOND), leaseBefore / 2) * 3 / 2;
    await(
        () -> client.holds() || client.refusedAttemptAt() - start > enough,
        Math.max(patience, enough) + lease);
    return client.holds();
  }

  private void finish(ClientWorker client) throws InterruptedException {
    run(
        client,
        () -> {
          client.writeIfPromised();
          client.release();
        });
  }

  private Future<?> submit(ClientWorker client, ClientWorker.ClientTask task) {
    Future<?> future = client.submit(task);
    if (!client.equals(victim) || cut.healing() != Cut.Healing.FOR_GOOD) {
      tasks.add(future);
    }
    return future;
  }

  private void run(ClientWorker client, ClientWorker.ClientTask task) throws InterruptedException {
    if (!ClientWorker.ends(client.submit(task), Duration.ofNanos(2 * patience))) {
      throw new IncompleteRunException("the case waited in vain for " + client.name);
    }
  }

  /** Waits for a condition, up to a limit, and throws if a client's task has failed. */
  private void await(BooleanSupplier condition, long nanos) throws InterruptedException {
    Stopwatch waited = new Stopwatch();
    while (!condition.getAsBoolean() && waited.nanos() < nanos) {
      Thread.sleep(TICK_MILLIS);
    }
    for (Future<?> task : tasks) {
      ClientWorker.ends(task, Duration.ZERO);
    }
  }
}
