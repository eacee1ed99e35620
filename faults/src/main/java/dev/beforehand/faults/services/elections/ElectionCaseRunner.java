package dev.beforehand.faults.services.elections;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.services.ElectionClient;
import dev.beforehand.faults.services.cuts.CaseFault;
import dev.beforehand.faults.services.cuts.ExchangeCutter;
import dev.beforehand.faults.services.cuts.Rehearsal;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.session.RelayProbe;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.histories.Ending;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Plays the cuts and failovers of an election between two candidates. The victim is cut off until
 * its rival leads and it has stepped down, and then each must be able to lead again.
 */
public final class ElectionCaseRunner extends CaseRunner<ElectionSession> {
  private static final int VICTIM = 0;
  private static final int RIVAL = 1;
  private static final List<Cut.Phase> PHASES =
      List.of(Cut.Phase.ACQUIRE, Cut.Phase.WAIT, Cut.Phase.HOLD, Cut.Phase.RELEASE);

  private final ElectionClient.Connector connector;
  private final Rehearsal rehearsal = Rehearsal.withIdleCuts();
  private boolean rehearsalGaveUp;

  public ElectionCaseRunner(ElectionClient.Connector connector, ServiceSettings settings) {
    super(settings, bypassCheck(connector, settings));
    this.connector = connector;
  }

  /** Probes a candidacy. It has taken effect if a rival that stands is not elected. */
  static BypassCheck bypassCheck(ElectionClient.Connector connector, ServiceSettings settings) {
    return servers -> {
      try (ElectionSession session = new ElectionSession(connector, settings, servers)) {
        connect(session);
        return new RelayProbe(session)
            .isBypassedBy(
                () -> session.stand(VICTIM) && session.awaitLeading(VICTIM),
                () -> {
                  boolean elected =
                      session.stand(RIVAL)
                          && session.await(
                              () -> session.leads(RIVAL), settings.lease().toNanos() / 2);
                  session.withdraw(RIVAL);
                  return !elected;
                });
      }
    };
  }

  private static ExchangeCutter connect(ElectionSession session) throws InterruptedException {
    return ExchangeCutter.connect(session, Collections.nCopies(2, session.settings.lease()));
  }

  @Override
  protected ElectionSession newSession(RunningServers servers) {
    return new ElectionSession(connector, settings, servers);
  }

  @Override
  protected void rehearse(boolean forFailover) throws InterruptedException {
    rehearseTurns(
        (session, turn) -> {
          ExchangeCutter cutter = connect(session);
          rehearsalGaveUp = rehearsalGaveUp || !rehearseTurn(session, cutter);
        });
  }

  /** Tells whether each candidate was elected when it stood alone. */
  private boolean rehearseTurn(ElectionSession session, ExchangeCutter cutter)
      throws InterruptedException {
    cutter.take();
    if (!lead(session, VICTIM)) {
      return false;
    }
    rehearsal.add(Cut.Phase.ACQUIRE, null, cutter.take());
    rehearsal.add(Cut.Phase.HOLD, null, cutter.takeRenewals(settings.lease()));
    session.withdraw(VICTIM);
    rehearsal.add(Cut.Phase.RELEASE, null, cutter.take());
    if (!lead(session, RIVAL)) {
      return false;
    }
    cutter.take();
    standBehindRival(session);
    rehearsal.add(Cut.Phase.WAIT, null, cutter.take());
    session.requireComplete();
    return true;
  }

  private static boolean lead(ElectionSession session, int client) throws InterruptedException {
    session.insistOnStanding(client);
    return session.awaitLeading(client);
  }

  private void standBehindRival(ElectionSession session) throws InterruptedException {
    session.stand(VICTIM);
    TimeUnit.NANOSECONDS.sleep(settings.lease().toNanos() / 10);
  }

  /** If the rehearsal found no leader, the one case with no fault shows why. */
  @Override
  public List<Cut> cuts() {
    List<Cut> cuts =
        new ArrayList<>(
            List.of(
                new Cut(
                    Cut.Phase.HOLD,
                    1,
                    Cut.Damage.UNCUT,
                    Cut.Healing.UNTIL_RIVAL_HOLDS,
                    Cut.Readers.NONE)));
    for (Cut.Phase phase : rehearsalGaveUp ? List.<Cut.Phase>of() : PHASES) {
      cuts.addAll(
          rehearsal.cuts(
              phase,
              null,
              List.of(Cut.Healing.AT_ONCE, Cut.Healing.UNTIL_RIVAL_HOLDS),
              List.of(Cut.Healing.UNTIL_RIVAL_HOLDS)));
    }
    return cuts;
  }

  @Override
  public List<Failover> failovers() {
    return PHASES.stream().flatMap(phase -> failoversAt(phase, null)).toList();
  }

  @Override
  protected boolean canPlay(Disruption disruption) {
    return PHASES.contains(disruption.phase()) && disruption.operation() == null;
  }

  @Override
  protected Ending playCase(ElectionSession session, Disruption disruption, boolean byShape)
      throws InterruptedException {
    ExchangeCutter cutter = connect(session);
    CaseFault fault = CaseFault.of(disruption, session, cutter, rehearsal, byShape);
    if (rehearsalGaveUp) {
      session.markUntested("a candidate that stood alone in the rehearsal was not elected");
    }
    // The term that a failover puts at risk is one that began when replication was impaired.
    Cut.Phase phase =
        disruption instanceof Failover && disruption.phase() == Cut.Phase.HOLD
            ? Cut.Phase.ACQUIRE
            : disruption.phase();
    if (phase != Cut.Phase.ACQUIRE && !lead(session, phase == Cut.Phase.WAIT ? RIVAL : VICTIM)) {
      return session.gaveUp();
    }
    cutter.take();
    fault.arm();
    Future<?> call = session.start(() -> makeCall(session, phase));
    if (!fault.strike(call)) {
      return Ending.UNSETTLED;
    }
    Future<?> rivalStands = session.start(() -> session.insistOnStanding(RIVAL));
    awaitHealing(session, disruption, call);
    fault.heal();
    session.join(rivalStands);
    if (!session.isKilled(VICTIM)) {
      session.join(call);
    }
    fault.stopTelling();
    return session.requireLeaders(List.of(VICTIM, RIVAL));
  }

  private void makeCall(ElectionSession session, Cut.Phase phase) throws InterruptedException {
    switch (phase) {
      case ACQUIRE -> {
        session.stand(VICTIM);
        session.await(() -> session.leader() >= 0, settings.lease().toNanos());
      }
      case WAIT -> standBehindRival(session);
      case RELEASE -> session.withdraw(VICTIM);
      default -> {}
    }
  }

  private void awaitHealing(ElectionSession session, Disruption disruption, Future<?> call)
      throws InterruptedException {
    long twoLeases = 2 * settings.lease().toNanos();
    Cut cut = disruption instanceof Cut own ? own : null;
    if (cut != null
        && (cut.healing() == Cut.Healing.AT_ONCE || cut.damage() == Cut.Damage.KILLED)) {
      return;
    }
    // A candidate that waits is cut off until it has lost its place.
    session.await(() -> disruption.phase() != Cut.Phase.WAIT && session.leads(RIVAL), twoLeases);
    if (cut != null && cut.damage() != Cut.Damage.UNCUT && call.isDone()) {
      // A library or a server may use a longer lease than was asked for.
      session.await(
          () -> session.leads(RIVAL) || !session.leads(VICTIM), settings.patience().toNanos());
    }
    session.await(() -> !session.leads(RIVAL) || !session.leads(VICTIM), twoLeases);
    if (session.isKilled(VICTIM)) {
      session.disconnect(VICTIM);
    }
  }
}
