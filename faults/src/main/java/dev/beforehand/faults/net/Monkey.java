package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scribe;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Durations;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the faults that strike from outside a process: by Toxiproxy, signals or the container
 * engine. It thinks on the conductor's loop, and makes the calls, which block, on its own.
 */
final class Monkey implements AutoCloseable {
  private static final Set<FaultKind> TOXICS =
      EnumSet.of(FaultKind.DELAY, FaultKind.PARTITION, FaultKind.BANDWIDTH);

  /** A fault that is under way. It enters the history once it has held something up. */
  private static final class Spell {
    final Fault fault;
    final long since;
    final BooleanSupplier bites;
    @Nullable Consumer<AppliedFault> record;

    Spell(Fault fault, long since, BooleanSupplier bites) {
      this.fault = fault;
      this.since = since;
      this.bites = bites;
    }
  }

  private final Conductor conductor;
  private final Stage stage;
  private final Cast cast;
  private final Chronicle chronicle;
  private final Pace pace;
  private final Loop hands;
  private final List<Spell> spells = new ArrayList<>();
  // The processes that are down or going down, and for those that will return, how long after.
  private final Set<Integer> down = new HashSet<>();
  private final Map<Integer, Long> returning = new HashMap<>();
  private int calls;
  private int changes;
  private volatile boolean stopped;

  Monkey(Conductor conductor, Stage stage, Cast cast, Chronicle chronicle, Pace pace) {
    this.conductor = conductor;
    this.stage = stage;
    this.cast = cast;
    this.chronicle = chronicle;
    this.pace = pace;
    this.hands = new Loop("monkey", conductor::fail);
  }

  /** Whether the fault is in the network before the first message is. */
  static boolean isSetUpFirst(Fault fault) {
    return fault.startNanos() == 0 && TOXICS.contains(fault.kind());
  }

  void start() {
    for (Fault fault : stage.scenario().plan()) {
      if (isSetUpFirst(fault)) {
        onLinks(fault, 0);
      } else {
        conductor.at(fault.startNanos(), () -> strike(fault));
      }
    }
  }

  /** Records the faults that have just made a difference. */
  void look() {
    for (Spell spell : spells) {
      if (spell.record == null && spell.bites.getAsBoolean()) {
        long until = spell.since + spell.fault.durationNanos();
        spell.record = chronicle.fault(spell.fault.applied(spell.since, until));
      }
    }
  }

  /** Whether a call is under way, or a process is yet to go down or come back. */
  boolean isBusy() {
    return calls > 0 || !returning.isEmpty() || down.stream().anyMatch(p -> cast.of(p) != null);
  }

  /** Whether something other than a delay is keeping the processes from getting on. */
  boolean obstructs() {
    return isBusy() || spells.stream().anyMatch(spell -> spell.fault.kind() != FaultKind.DELAY);
  }

  /** A count that rises whenever a fault begins or heals. */
  int changes() {
    return changes;
  }

  /** The journal of a process that was killed has ended. */
  void died(int process, long time) {
    Consumer<AppliedFault> record = chronicle.fault(Scribe.crashed(process, time, null));
    Long downNanos = returning.get(process);
    if (downNanos != null) {
      LongConsumer back = at -> record.accept(Scribe.crashed(process, time, at));
      conductor.at(time + downNanos, () -> restart(process, back));
    }
  }

  /** Makes no more calls, and ends the records of the faults that are still under way. */
  void stop() {
    stopped = true;
    List.copyOf(spells).forEach(this::heal);
  }

  @Override
  public void close() {
    hands.close();
  }

  private void strike(Fault fault) {
    switch (fault.kind()) {
      case DELAY, PARTITION, BANDWIDTH -> {
        long since = pace.now();
        call(() -> stage.network().begin(fault), () -> onLinks(fault, since));
      }
      case RESET -> reset(fault);
      case PAUSE -> pause(fault);
      case CRASH, RESTART -> kill(fault);
      case SKEW, REORDER, LOSS, DUPLICATE -> {} // The processes do these to themselves.
    }
  }

  /** For a fault that has nothing to strike yet. */
  private void strikeLater(Fault fault) {
    conductor.at(pace.now() + Durations.MILLISECOND, () -> strike(fault));
  }

  private void onLinks(Fault fault, long since) {
    BooleanSupplier bites =
        () ->
            cast.anyLink(
                (from, to) ->
                    fault.covers(from.process, to.process) && Cast.inFlight(from, to) > 0);
    last(new Spell(fault, since, bites), () -> stage.network().end(fault), () -> {});
  }

  private void reset(Fault fault) {
    long time = pace.now();
    boolean connected =
        cast.anyLink(
            (from, to) ->
                fault.covers(from.process, to.process) && from.tally.sent().get(to.process) > 0);
    if (connected) {
      call(
          () -> stage.network().reset(fault),
          () -> chronicle.fault(fault.applied(time, pace.now())));
    } else {
      strikeLater(fault);
    }
  }

  private void pause(Fault fault) {
    Life life = cast.of(fault.process());
    if (life != null) {
      long since = pace.now();
      Spell spell = new Spell(fault, since, () -> life.killedAt == null && cast.isBusy(life));
      life.pauses++;
      call(life.worker::pause, () -> last(spell, life.worker::resume, () -> life.pauses--));
    }
  }

  /** A fault gets its whole length, however long it took to apply. */
  private void last(Spell spell, Runnable undo, Runnable then) {
    spells.add(spell);
    conductor.at(
        pace.now() + spell.fault.durationNanos(),
        () ->
            call(
                undo,
                () -> {
                  heal(spell);
                  then.run();
                }));
  }

  private void heal(Spell spell) {
    spells.remove(spell);
    if (spell.record != null) {
      spell.record.accept(spell.fault.applied(spell.since, pace.now()));
    }
  }

  private void kill(Fault fault) {
    int process = fault.process();
    if (down.contains(process)) {
      if (fault.kind() == FaultKind.CRASH) {
        returning.remove(process);
      }
    } else if (!requireNonNull(cast.of(process)).hasBegun()) {
      // A history has no place for a crash before the start or restart that it ends.
      strikeLater(fault);
    } else if (conductor.isWorking() || !returning.isEmpty()) {
      // A crash after the workload would test nothing, and must not count as applied.
      Life life = requireNonNull(cast.of(process));
      down.add(process);
      if (fault.kind() == FaultKind.RESTART) {
        returning.put(process, fault.durationNanos());
      }
      call(
          () -> {
            life.killedAt = pace.now();
            life.worker.kill();
            // In the same call, so that no healing comes between and stalls Toxiproxy.
            stage.network().leave(process);
          },
          () -> {});
    }
  }

  private void restart(int process, LongConsumer back) {
    CompletableFuture<Stage.Seat> seat = new CompletableFuture<>();
    call(
        () -> seat.complete(stage.seat(process)),
        () -> {
          if (returning.remove(process) != null) {
            down.remove(process);
            back.accept(pace.now());
            conductor.restart(process, seat.join());
          }
        });
  }

  /** Makes a call, and then goes on on the conductor's loop. One that fails ends the run. */
  private void call(Runnable call, Runnable then) {
    calls++;
    hands.soon(
        () -> {
          if (stopped) {
            return;
          }
          try {
            call.run();
          } catch (RuntimeException e) {
            conductor.doubt("a fault could not be applied: " + RealRunner.reason(e));
            return;
          }
          conductor.at(
              0,
              () -> {
                calls--;
                changes++;
                then.run();
              });
        });
  }
}
