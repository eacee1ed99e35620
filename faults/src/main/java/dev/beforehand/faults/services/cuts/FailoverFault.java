package dev.beforehand.faults.services.cuts;

import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fault of a case in which the primary is lost. Replication is impaired before the victim's
 * call. The primary is struck when that call has returned or, in a phase that is a call, when the
 * reply to its main request arrives, which is then lost.
 */
final class FailoverFault implements CaseFault {
  private static final Set<Cut.Phase> AFTER_THE_CALL =
      Set.of(Cut.Phase.HOLD, Cut.Phase.RENEW, Cut.Phase.AFTER_CALL);

  /** A call that waits for a replica may never return. */
  private static final long LONGEST_CALL_NANOS = 5 * Durations.SECOND;

  /** How long the primary gets to notice that its links are closed. */
  private static final long NOTICE_MILLIS = 300;

  private final Failover failover;
  private final ServiceSession<?> session;
  private final @Nullable CutFault lostReply;
  private final List<FaultTracker.InjectedFault> injected = new ArrayList<>();
  private int primary;

  FailoverFault(
      Failover failover,
      ServiceSession<?> session,
      Rehearsal rehearsal,
      Function<Cut, CutFault> cutFault) {
    this.failover = failover;
    this.session = session;
    lostReply =
        AFTER_THE_CALL.contains(failover.phase())
            ? null
            : cutFault.apply(
                new Cut(
                    failover.phase(),
                    failover.operation(),
                    rehearsal.mainExchange(failover.phase(), failover.operation()),
                    Cut.Damage.REPLY_LOST_FIN,
                    Cut.Healing.AT_ONCE,
                    Cut.Readers.NONE));
  }

  private boolean isHealthy() {
    return failover.replication() == Failover.Replication.REPLICATION_HEALTHY;
  }

  @Override
  public void arm() throws InterruptedException {
    primary = session.serverFaults.awaitReady();
    if (!isHealthy()) {
      boolean closes = failover.replication() == Failover.Replication.REPLICATION_CLOSED;
      injected.add(session.serverFaults.impairReplication(closes));
      Thread.sleep(closes ? NOTICE_MILLIS : 0);
    }
    if (lostReply != null) {
      lostReply.arm();
    }
  }

  @Override
  public boolean strike(Future<?> call) throws InterruptedException {
    boolean onTime =
        lostReply == null
            ? session.await(call::isDone, LONGEST_CALL_NANOS)
            : lostReply.awaitCut(call, LONGEST_CALL_NANOS);
    if (!onTime && isHealthy()) {
      return false;
    }
    FaultTracker.InjectedFault loss = session.serverFaults.strike(primary, failover.loss());
    if (failover.loss() != Failover.Loss.PRIMARY_KILLED) {
      // A rival that waited for the old primary would never ask the new one.
      injected.add(session.serverFaults.refuseRivals(primary));
    }
    injected.add(loss);
    session.markReached();
    if (lostReply != null) {
      lostReply.heal();
    }
    session.serverFaults.awaitPrimary();
    return true;
  }

  @Override
  public void heal() {
    injected.forEach(FaultTracker.InjectedFault::heal);
  }

  @Override
  public void stopTelling() {
    if (lostReply != null) {
      lostReply.stopTelling();
    }
  }
}
