package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.services.cuts.CaseFault;
import dev.beforehand.histories.Ending;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Plays one cut. The victim's call is cut while a rival polls, and the cut heals. A third client
 * then polls behind the rival, until the victim is done and for more than a lease longer. At the
 * end each live client must get the lock in turn.
 */
final class CutCase extends LockCase {
  private static final Duration DRIVERS_TIMEOUT = Duration.ofSeconds(2);

  private final Cut cut;

  CutCase(Cut cut, CaseClients clients, CaseFault fault) {
    super(cut.phase(), clients, fault);
    this.cut = cut;
  }

  @Override
  Ending play() throws InterruptedException {
    if (cut.damage() == Cut.Damage.UNCUT) {
      session.markReached();
      session.holdForLong(victim, rival);
      return Ending.SETTLED;
    }
    try {
      prepare(phase);
      fault.arm();
      Future<?> call = submit(victim, () -> makeCall(phase));
      if (!fault.strike(call)) {
        return abandon();
      }
      if (!rival.holds()) {
        request(rival);
      }
      awaitHealing(call);
    } finally {
      fault.heal();
    }
    session.progress.heal();
    return ending(contend());
  }

  private void awaitHealing(Future<?> call) throws InterruptedException {
    switch (cut.healing()) {
      case AT_ONCE -> {}
      case UNTIL_RIVAL_HOLDS -> await(rival::holds, 2 * lease);
      case UNTIL_RIVAL_RELEASES, UNTIL_OTHERS_CALLED -> {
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
        tryTurn(victim);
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
      giveBack(victim);
    }
  }
}
