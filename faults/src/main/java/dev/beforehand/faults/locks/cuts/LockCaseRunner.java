package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.services.cuts.CaseFault;
import dev.beforehand.faults.services.cuts.Rehearsal;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.session.RelayProbe;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Plays the cuts and failovers of a real lock. */
public final class LockCaseRunner extends CaseRunner<LockSession> {
  /**
   * A driver gets at least this lease to renew, so that a brief stall does not cost it the lock.
   */
  private static final Duration LEAST_LEASE_TO_RENEW = Duration.ofSeconds(2);

  /** How long a rival waits to see whether the lock is free, at each step of a probe. */
  private static final Duration PROBE_WAIT = Duration.ofMillis(300);

  private final LockRunSettings setup;
  // The first is of exclusive holds, and any second of shared ones.
  private final List<LockRehearsal> rehearsals = new ArrayList<>();

  public LockCaseRunner(LockRunSettings setup) {
    super(setup.service(), bypassCheck(setup));
    this.setup = setup.forOneCase();
  }

  /** Probes an acquire and a release. A rival's attempt shows whether each has taken effect. */
  public static BypassCheck bypassCheck(LockRunSettings setup) {
    return servers -> {
      try (LockSession session = new LockSession(setup.forOneCase(), servers)) {
        Duration lease = LockRunSettings.leaseOfRivals(setup.lease());
        CaseClients clients = new CaseClients(session, lease, lease, false, Cut.Readers.NONE);
        ClientWorker victim = clients.victim();
        ClientWorker rival = clients.rival();
        Callable<Boolean> isFree =
            () -> {
              boolean granted = rival.tryOnce(PROBE_WAIT);
              rival.release();
              return granted;
            };
        RelayProbe probe = new RelayProbe(session);
        boolean bypassed =
            probe.isBypassedBy(victim::tryFreeLock, () -> !isFree.call())
                || (victim.holds()
                    && !rival.tryOnce(PROBE_WAIT)
                    && probe.isBypassedBy(victim::release, isFree));
        victim.release();
        rival.release();
        clients.releaseOtherPermits();
        return bypassed;
      }
    };
  }

  @Override
  protected LockSession newSession(RunningServers servers) {
    return new LockSession(setup, servers);
  }

  @Override
  protected void rehearse(boolean forFailover) throws InterruptedException {
    rehearsals.add(new LockRehearsal(false, forFailover));
    rehearseTurns(rehearsals.get(0)::playTurn);
    if (!forFailover && rehearsals.get(0).isReadWrite()) {
      rehearsals.add(new LockRehearsal(true, false));
      rehearseTurns(rehearsals.get(1)::playTurn);
    }
  }

  /** Otherwise cases would refuse each other, and a sound lock would look stuck. */
  @Override
  protected void requireSeparateKeys() throws InterruptedException {
    try (LockSession one = newSession(sharedServers());
        LockSession other = newSession(sharedServers())) {
      List<CaseClients> both = new ArrayList<>();
      for (LockSession session : List.of(one, other)) {
        both.add(
            new CaseClients(
                session,
                setup.lease(),
                LockRunSettings.leaseOfRivals(setup.lease()),
                false,
                Cut.Readers.NONE));
      }
      for (CaseClients clients : both) {
        clients.rival().takeFreeLock();
      }
      for (CaseClients clients : both) {
        clients.rival().release();
        clients.releaseOtherPermits();
      }
    } catch (IncompleteRunException e) {
      throw new InputException(
          "a lock was refused while one of another name was held: the adapter must use the lock name in its ClientSetup");
    }
  }

  @Override
  public List<Cut> cuts() {
    return rehearsals.stream().flatMap(one -> one.cuts().stream()).toList();
  }

  @Override
  public List<Failover> failovers() {
    return Stream.of(
            Cut.Phase.ACQUIRE, Cut.Phase.WAIT, Cut.Phase.HOLD, Cut.Phase.RENEW, Cut.Phase.RELEASE)
        .filter(phase -> phase != Cut.Phase.RENEW || rehearsals.get(0).renews())
        .flatMap(phase -> failoversAt(phase, null))
        .toList();
  }

  @Override
  protected boolean canPlay(Disruption disruption) {
    if (!(disruption instanceof Cut cut)) {
      return failovers().contains(disruption);
    }
    ServiceSettings.require(
        cut.readers() == Cut.Readers.NONE || rehearsals.size() > 1,
        "a shared cut needs an adapter that is a LockClient.ReadWrite");
    return cut.operation() == null && cut.phase().compareTo(Cut.Phase.RELEASE) <= 0;
  }

  @Override
  protected Ending playCase(LockSession session, Disruption disruption, boolean byShape)
      throws InterruptedException {
    Cut.Readers readers = disruption instanceof Cut cut ? cut.readers() : Cut.Readers.NONE;
    Duration lease =
        disruption instanceof Cut cut && cut.damage() == Cut.Damage.UNCUT
            ? Collections.max(List.of(setup.lease(), LEAST_LEASE_TO_RENEW))
            : setup.lease();
    CaseClients clients =
        new CaseClients(
            session,
            lease,
            leaseOfRivals(disruption),
            disruption.phase() == Cut.Phase.TAKEOVER,
            readers);
    Rehearsal rehearsal = rehearsals.get(readers == Cut.Readers.NONE ? 0 : 1).exchanges;
    CaseFault fault = CaseFault.of(disruption, session, clients.cutter, rehearsal, byShape);
    LockCase played =
        disruption instanceof Cut cut
            ? new CutCase(cut, clients, fault)
            : new FailoverCase((Failover) disruption, clients, fault);
    Ending ending = played.play();
    if (ending.state() == Ending.State.SETTLED) {
      clients.releaseOtherPermits();
    }
    return ending;
  }

  /**
   * A dead client makes no retry, and a short lease shows one that is over when it is granted.
   * Readers that hold together get equal leases, since many locks keep one expiry for them all. The
   * lease of a failover is long already.
   */
  private Duration leaseOfRivals(Disruption disruption) {
    return disruption instanceof Cut cut
            && cut.healing() != Cut.Healing.FOR_GOOD
            && cut.readers() != Cut.Readers.VICTIM_AND_RIVAL
        ? LockRunSettings.leaseOfRivals(setup.lease())
        : setup.lease();
  }
}
