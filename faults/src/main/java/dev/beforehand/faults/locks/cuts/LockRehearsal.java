package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Cut.Damage;
import dev.beforehand.faults.locks.Cut.Healing;
import dev.beforehand.faults.locks.Cut.Phase;
import dev.beforehand.faults.locks.Cut.Readers;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.services.cuts.Exchange;
import dev.beforehand.faults.services.cuts.ExchangeCutter;
import dev.beforehand.faults.services.cuts.Rehearsal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Rehearses a lock's calls in one mode, and lists the cuts that follow from their exchanges. */
final class LockRehearsal {
  final Rehearsal exchanges = new Rehearsal();
  private final boolean shared;
  private final boolean brief;
  private boolean readWrite;
  private boolean renews;
  private boolean renewedByDriver;

  /** A brief one leaves out the phases that take a lease. */
  LockRehearsal(boolean shared, boolean brief) {
    this.shared = shared;
    this.brief = brief;
  }

  /**
   * Plays one turn, as a case will.
   *
   * @throws IncompleteRunException if a call fails
   */
  void playTurn(LockSession session, int turn) throws InterruptedException {
    Duration lease = session.setup.lease();
    boolean takesOver = !brief && turn == Rehearsal.TURNS - 1;
    CaseClients clients =
        new CaseClients(
            session,
            lease,
            LockRunSettings.leaseOfRivals(lease),
            takesOver,
            shared ? Readers.VICTIM : Readers.NONE);
    readWrite = clients.victim().isReadWrite();
    renewedByDriver = session.usualGrant().renewed();
    Map<Phase, List<Exchange>> seen = play(clients, lease, !brief && turn == 0);
    if (takesOver && session.usualGrant().lease() != null) {
      seen.put(Phase.TAKEOVER, takeOver(clients));
    }
    session.requireComplete();
    if (!seen.containsKey(Phase.RELEASE)) {
      throw new IncompleteRunException("the lock was refused though nobody held it");
    }
    seen.forEach((phase, made) -> exchanges.add(phase, null, made));
  }

  private Map<Phase, List<Exchange>> play(CaseClients clients, Duration lease, boolean idles)
      throws InterruptedException {
    Map<Phase, List<Exchange>> seen = new EnumMap<>(Phase.class);
    ClientWorker victim = clients.victim();
    ExchangeCutter cutter = clients.cutter;
    cutter.take();
    if (!victim.tryFreeLock()) {
      return seen;
    }
    renews = victim.stopRenewing();
    seen.put(Phase.ACQUIRE, cutter.take());
    if (renews) {
      victim.renew();
      seen.put(Phase.RENEW, cutter.take());
    }
    victim.release();
    seen.put(Phase.RELEASE, cutter.take());
    if (idles && victim.tryFreeLock()) {
      victim.stopRenewing();
      cutter.take();
      seen.put(Phase.HOLD, renewedByDriver ? cutter.takeRenewals(lease) : cutter.takeIdle(lease));
      victim.release();
    }
    if (clients.rival().tryFreeLock()) {
      cutter.take();
      victim.tryOnce();
      seen.put(Phase.WAIT, cutter.take());
      victim.release();
      clients.rival().release();
    }
    return seen;
  }

  /** The exchanges with which the victim gets an expired lock, or none if it does not. */
  private static List<Exchange> takeOver(CaseClients clients) throws InterruptedException {
    try {
      clients.leaveExpiredLock();
    } catch (IncompleteRunException e) {
      // The cases will show why a released lock cannot be taken.
      return List.of();
    }
    clients.cutter.take();
    boolean granted = clients.victim().tryFreeLock();
    clients.victim().stopRenewing();
    List<Exchange> made = clients.cutter.take();
    clients.victim().release();
    return granted ? made : List.of();
  }

  /** Whether the lock has a shared mode, whose calls need a rehearsal of their own. */
  boolean isReadWrite() {
    return readWrite;
  }

  /** Whether the harness renews the lock. */
  boolean renews() {
    return renews;
  }

  /** Each exchange, cut in each way, and a long hold if the driver renews by itself. */
  List<Cut> cuts() {
    List<Cut> cuts = new ArrayList<>();
    if (renewedByDriver) {
      cuts.add(
          new Cut(
              Phase.HOLD,
              1,
              Damage.UNCUT,
              Healing.UNTIL_RIVAL_HOLDS,
              shared ? Readers.VICTIM : Readers.NONE));
    }
    for (Phase phase : Phase.values()) {
      for (Cut cut : exchanges.cuts(phase, null, healings(phase, false), healings(phase, true))) {
        if (cut.exchange() >= firstToCut(phase)) {
          readers(phase)
              .forEach(
                  readers ->
                      cuts.add(
                          new Cut(phase, cut.exchange(), cut.damage(), cut.healing(), readers)));
        }
      }
    }
    return cuts;
  }

  /** A reader may harm a writer or another reader, but it waits only for a writer. */
  private List<Readers> readers(Phase phase) {
    if (!shared) {
      return List.of(Readers.NONE);
    }
    return phase == Phase.WAIT
        ? List.of(Readers.VICTIM)
        : List.of(Readers.VICTIM, Readers.VICTIM_AND_RIVAL);
  }

  /** A takeover is cut only from where it asks something else of the lock than an acquire does. */
  private int firstToCut(Phase phase) {
    if (phase != Phase.TAKEOVER) {
      return 1;
    }
    Iterator<Exchange> usual =
        exchanges.exchanges(Phase.ACQUIRE, null).stream().filter(Exchange::namesKey).iterator();
    int number = 1;
    for (Exchange exchange : exchanges.exchanges(phase, null)) {
      if (exchange.namesKey()
          && !(usual.hasNext() && usual.next().shape().equals(exchange.shape()))) {
        break;
      }
      number++;
    }
    return number;
  }

  private static List<Healing> healings(Phase phase, boolean held) {
    boolean asks = phase == Phase.ACQUIRE || phase == Phase.TAKEOVER || phase == Phase.WAIT;
    // A waiter's rival holds the lock from the start, and an idle holder has no call.
    // Only a request for the lock that goes on afterwards can be harmed by a rival's whole turn.
    return Stream.of(
            held ? null : Healing.AT_ONCE,
            phase == Phase.WAIT ? null : Healing.UNTIL_RIVAL_HOLDS,
            held && asks ? Healing.UNTIL_RIVAL_RELEASES : null,
            phase == Phase.HOLD ? null : Healing.UNTIL_CALL_RETURNS)
        .filter(Objects::nonNull)
        .toList();
  }
}
