package dev.beforehand.faults.locks.cuts;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Cut.Damage;
import dev.beforehand.faults.locks.Cut.Healing;
import dev.beforehand.faults.locks.Cut.Phase;
import dev.beforehand.faults.locks.Cut.Readers;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The exchanges that each call of a lock makes when nothing is cut, and the cuts that follow from
 * them.
 */
final class Rehearsal {
  private static final int TURNS = 3;
  private static final int MAX_FAILED_TURNS = 3;

  /** How many exchanges count of a phase that repeats them. */
  private static final int MAX_REPEATING = 6;

  private final Map<Phase, List<Exchange>> exchanges = new EnumMap<>(Phase.class);
  private final Set<String> warmShapes = new HashSet<>();

  private final boolean shared;
  private boolean readWrite;

  private Rehearsal(boolean shared) {
    this.shared = shared;
  }

  /**
   * Rehearses on clients of its own, each time as a case will, and keeps the shortest count of each
   * call, since pings only ever add to it.
   *
   * @throws InputException if calls keep failing
   */
  static Rehearsal of(LockRunSettings setup, Duration leaseOfRivals, boolean shared)
      throws InterruptedException {
    Rehearsal rehearsal = new Rehearsal(shared);
    int failed = 0;
    for (int turn = 0; turn < TURNS; ) {
      try (CaseClients clients = new CaseClients(setup)) {
        boolean last = turn == TURNS - 1;
        clients.start(leaseOfRivals, last, shared ? Readers.VICTIM : Readers.NONE);
        rehearsal.readWrite = clients.victim().isReadWrite();
        Map<Phase, List<Exchange>> seen = play(clients, setup.lease(), turn == 0);
        if (last && clients.session.givesLeases()) {
          seen.put(Phase.TAKEOVER, takeOver(clients));
        }
        String problem = clients.session.unexplainedFailures();
        if (problem == null && seen.containsKey(Phase.RELEASE)) {
          seen.forEach(rehearsal::add);
          turn++;
        } else if (++failed == MAX_FAILED_TURNS) {
          throw new InputException(
              "the rehearsal of the lock's calls failed: "
                  + Objects.requireNonNullElse(
                      problem, "the lock was refused though nobody held it"));
        }
      } catch (IncompleteRunException e) {
        throw new InputException("the rehearsal of the lock's calls failed: " + e.getMessage());
      }
    }
    return rehearsal;
  }

  private static Map<Phase, List<Exchange>> play(CaseClients clients, Duration lease, boolean idles)
      throws InterruptedException {
    Map<Phase, List<Exchange>> seen = new EnumMap<>(Phase.class);
    ClientWorker victim = clients.victim();
    ExchangeCutter cutter = clients.cutter();
    cutter.begin(null);
    if (!victim.tryFreeLock()) {
      return seen;
    }
    boolean renews = victim.stopRenewing();
    seen.put(Phase.ACQUIRE, take(cutter));
    if (renews) {
      victim.renew();
      seen.put(Phase.RENEW, take(cutter));
    }
    victim.release();
    seen.put(Phase.RELEASE, take(cutter));
    if (idles && victim.tryFreeLock()) {
      victim.stopRenewing();
      take(cutter);
      // Drivers renew after a third or a half of the lease.
      TimeUnit.NANOSECONDS.sleep(lease.toNanos() * 6 / 10);
      seen.put(Phase.HOLD, take(cutter));
      victim.release();
    }
    if (clients.rival().tryFreeLock()) {
      take(cutter);
      victim.tryOnce();
      seen.put(Phase.WAIT, take(cutter));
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
    clients.cutter().begin(null);
    boolean granted = clients.victim().tryFreeLock();
    clients.victim().stopRenewing();
    List<Exchange> made = take(clients.cutter());
    clients.victim().release();
    return granted ? made : List.of();
  }

  /** The exchanges of the call that has just returned, with any that it left to another thread. */
  private static List<Exchange> take(ExchangeCutter cutter) throws InterruptedException {
    Thread.sleep(CutCase.AFTER_CALL_MILLIS);
    List<Exchange> made = cutter.exchanges();
    cutter.begin(null);
    return made;
  }

  private void add(Phase phase, List<Exchange> made) {
    made.stream().filter(Exchange::warm).forEach(exchange -> warmShapes.add(exchange.shape()));
    List<Exchange> kept = repeats(phase) ? made.stream().limit(MAX_REPEATING).toList() : made;
    exchanges.merge(phase, kept, (a, b) -> b.size() < a.size() ? b : a);
  }

  /** A waiter that polls, and a holder that renews, repeat exchanges. Only the first is cut. */
  private static boolean repeats(Phase phase) {
    return phase == Phase.WAIT || phase == Phase.HOLD;
  }

  /** Whether the lock has a shared mode, whose calls need a rehearsal of their own. */
  boolean isReadWrite() {
    return readWrite;
  }

  List<Exchange> exchanges(Phase phase) {
    return exchanges.getOrDefault(phase, List.of());
  }

  /** Whether a connection that had logged in sent a request of this shape. */
  boolean sawWarm(String shape) {
    return warmShapes.contains(shape);
  }

  /** Each exchange, cut in each way. */
  List<Cut> cuts() {
    List<Cut> cuts = new ArrayList<>();
    exchanges.forEach(
        (phase, made) -> {
          for (int exchange = firstToCut(phase); exchange <= made.size(); exchange++) {
            if (repeats(phase) && made.indexOf(made.get(exchange - 1)) < exchange - 1) {
              continue;
            }
            for (Damage damage : Damage.values()) {
              for (Healing healing : healings(phase, damage)) {
                for (Readers readers : readers(phase)) {
                  cuts.add(new Cut(phase, exchange, damage, healing, readers));
                }
              }
            }
          }
        });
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
        exchanges(Phase.ACQUIRE).stream().filter(Exchange::namesLock).iterator();
    int number = 1;
    for (Exchange exchange : exchanges(phase)) {
      if (exchange.namesLock()
          && !(usual.hasNext() && usual.next().shape().equals(exchange.shape()))) {
        break;
      }
      number++;
    }
    return number;
  }

  private static List<Healing> healings(Phase phase, Damage damage) {
    if (damage == Damage.SILENT || damage == Damage.KILLED) {
      return List.of(Healing.FOR_GOOD);
    }
    boolean held = damage == Damage.REQUEST_HELD || damage == Damage.REPLY_HELD;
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
