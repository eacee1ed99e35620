package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.services.cuts.CaseFault;
import dev.beforehand.histories.Ending;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/**
 * Plays one failover. Once another server has taken over, a client asks it for the lock, which
 * another may still hold. Then the old primary comes back, and the lock must change hands again.
 */
final class FailoverCase extends LockCase {
  /** More requests than one try takes, with one to load a script. */
  private static final int RETRIED_REQUESTS = 3;

  FailoverCase(Failover failover, CaseClients clients, CaseFault fault) {
    super(failover.phase(), clients, fault);
  }

  @Override
  Ending play() throws InterruptedException {
    // The hold that is at risk is one that began when replication was already impaired.
    Cut.Phase called = phase == Cut.Phase.HOLD ? Cut.Phase.ACQUIRE : phase;
    ClientWorker holder = phase == Cut.Phase.WAIT ? rival : victim;
    ClientWorker asker = phase == Cut.Phase.WAIT ? third : rival;
    prepare(called);
    fault.arm();
    Future<?> call = submit(victim, () -> makeCall(called));
    if (!fault.strike(call)) {
      return abandon();
    }
    askNewPrimary(asker, holder);
    if (phase == Cut.Phase.RENEW) {
      // A renewal that was lost shows only when the lease before it has run out.
      await(asker::holds, victim.grantedAt() + lease * 9 / 8 - session.recorder.now());
    }
    await(call::isDone, lease / 4);
    if (phase == Cut.Phase.RELEASE && asker.holds()) {
      // The victim's driver may have sent its release to the new primary too.
      tryTurn(third);
    }
    fault.stopTelling();
    start(victim, () -> giveBack(victim));
    if (phase == Cut.Phase.WAIT) {
      start(rival, () -> giveBack(rival));
    }
    fault.heal();
    session.progress.heal();
    if (!awaitGrant(asker, lease)) {
      return ending(false);
    }
    finish(asker);
    // Its earlier tasks must end first, or a grant that it still has would count as the new one.
    finish(victim);
    request(victim);
    boolean served = awaitGrant(victim, lease);
    if (served) {
      finish(victim);
      finish(rival);
    }
    return ending(served);
  }

  /** Has a client ask until the new primary has dealt with it, which must be within the lease. */
  private void askNewPrimary(ClientWorker asker, ClientWorker holder) throws InterruptedException {
    int number = session.clients.indexOf(asker);
    long since = session.recorder.now();
    long named = session.namedRequests(number);
    BooleanSupplier answered = () -> asker.holds() || asker.refusedAttemptAt() > since;
    request(asker);
    // A service may also answer with errors, or not at all. An attempt that reached it then counts,
    // and
    // so do a driver's own retries within one.
    await(() -> answered.getAsBoolean() || session.namedRequests(number) > named, lease);
    long reached = session.namedRequests(number) > named ? session.recorder.now() : Long.MAX_VALUE;
    BooleanSupplier tested =
        () ->
            answered.getAsBoolean()
                || asker.attemptedAt() > reached
                || session.namedRequests(number) >= named + RETRIED_REQUESTS;
    await(tested, lease / 2);
    if (!tested.getAsBoolean() || holder.hasOutlivedLease()) {
      throw new IncompleteRunException(
          "the failover tested nothing: %s did not reach the new primary within %s's lease; ask for a longer one"
              .formatted(asker.name, holder.name));
    }
    await(asker::holds, lease / 10);
  }
}
