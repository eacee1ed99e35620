package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.services.cuts.ExchangeCutter;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/**
 * The three clients of one case, on a lock name of its own, each behind a relay. The victim is the
 * one whose exchange is cut. For a takeover there is a fourth, which dies while it holds the lock.
 * Further clients hold all permits of a semaphore but one, for which the three then contend.
 */
final class CaseClients {
  private static final int DEAD_HOLDER = 3;

  final LockSession session;
  final ExchangeCutter cutter;
  private final LockRunSettings setup;
  private final List<ClientWorker> workers;
  private final List<ClientWorker> bystanders;

  /**
   * Connects the clients, gives each a turn that is not recorded, and starts the run's clock.
   *
   * @throws InputException if a client cannot use the lock
   * @throws IncompleteRunException if a free permit is refused
   */
  CaseClients(
      LockSession session,
      Duration leaseOfVictim,
      Duration leaseOfRivals,
      boolean forTakeover,
      Cut.Readers readers)
      throws InterruptedException {
    this.session = session;
    this.setup = session.setup;
    this.workers = session.clients;
    List<Duration> leases = new ArrayList<>(List.of(leaseOfVictim, leaseOfRivals, leaseOfRivals));
    if (forTakeover) {
      leases.add(setup.lease());
    }
    int firstBystander = leases.size();
    leases.addAll(
        Collections.nCopies(
            setup.shape().permits() - 1, LockRunSettings.leaseOfRivals(setup.lease())));
    cutter = ExchangeCutter.connect(session, leases);
    session.start(AttemptPace.forCut(setup.lease()), new SplittableRandom(0));
    victim().askShared(readers != Cut.Readers.NONE);
    rival().askShared(readers == Cut.Readers.VICTIM_AND_RIVAL);
    bystanders = workers.subList(firstBystander, workers.size());
    for (ClientWorker bystander : bystanders) {
      bystander.takeFreeLock();
    }
  }

  /** Gives back the permits that the three did not contend for. */
  void releaseOtherPermits() throws InterruptedException {
    for (ClientWorker bystander : bystanders) {
      bystander.release();
    }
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

  /**
   * Has the fourth client take the lock and die, and waits until its lease has run out.
   *
   * @throws IncompleteRunException if it does not get the lock
   */
  void leaveExpiredLock() throws InterruptedException {
    ClientWorker holder = workers.get(DEAD_HOLDER);
    holder.takeFreeLock();
    holder.kill();
    session.disconnect(DEAD_HOLDER);
    TimeUnit.NANOSECONDS.sleep(Math.min(holder.lease(), setup.patience().toNanos()) * 5 / 4);
  }
}
