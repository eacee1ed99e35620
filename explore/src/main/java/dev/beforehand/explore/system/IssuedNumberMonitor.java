package dev.beforehand.explore.system;

import static java.util.Objects.requireNonNull;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.ExplorationScope;
import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.MemoTable;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Judges the fencing tokens, or the global clock's stamps, that a run gives out. No two may be
 * equal, and one that was asked for after another was returned must be larger. So must the token of
 * a hold that begins after another has ended, if neither may be stale. As in a history, events of
 * different processes in one instant of discrete time are in no order.
 */
final class IssuedNumberMonitor implements PropertyMonitor {
  private static final int NOBODY = -1;

  /** What has become of the hold that a number came with. */
  private enum Hold {
    /** There is none, or it may be stale. */
    NONE,
    OPEN,
    OPEN_ON_LEASE,
    ENDED_NOW,
    ENDED
  }

  /**
   * A number that was given out.
   *
   * @param lock the name of the lock whose token it is
   * @param owner who got it, for as long as that matters
   * @param isNew whether that was in this instant
   */
  private record Issued(@Nullable String lock, long number, int owner, boolean isNew, Hold hold) {
    Issued with(boolean stillNew, Hold next) {
      boolean open = next == Hold.OPEN || next == Hold.OPEN_ON_LEASE;
      return new Issued(lock, number, stillNew || open ? owner : NOBODY, stillNew, next);
    }

    /** This number in a later instant, by which the leases of a mask of processes have ended. */
    Issued later(int expired) {
      boolean stale = hold == Hold.OPEN_ON_LEASE && (expired & 1 << owner) != 0;
      return with(false, stale ? Hold.NONE : hold == Hold.ENDED_NOW ? Hold.ENDED : hold);
    }
  }

  /**
   * The numbers of a run so far.
   *
   * @param floors for each waiting process, the largest number at the time of its request
   * @param timedOut a mask of the waiting processes during whose wait any timer has run out
   */
  private record IssuedNumbers(Set<Issued> issued, List<Long> floors, int timedOut) {}

  /** One value, with those that it becomes as time passes, by the mask of leases that end. */
  private static final class InternedNumbers extends MemoTable<InternedNumbers> {
    final int id;
    final IssuedNumbers value;

    InternedNumbers(int id, IssuedNumbers value) {
      this.id = id;
      this.value = value;
    }
  }

  private final ConcurrentInterner<IssuedNumbers, InternedNumbers> all =
      new ConcurrentInterner<>(InternedNumbers::new);
  private final int slot;
  private final StateSchema schema;
  // Whether a timer can excuse a hold that nothing else would.
  private final boolean tracksTimers;
  // Whether the scope has faults that take no move, and so may have struck in any run.
  private final boolean mayBeSlowed;

  IssuedNumberMonitor(StateSchema schema) {
    this.schema = schema;
    Traits traits = schema.scope.traits();
    tracksTimers = traits.isLock() && !traits.isTimed() && !schema.scope.faults().isEmpty();
    mayBeSlowed =
        !schema.scope.isTimed() && ExplorationScope.SLOWING.stream().anyMatch(schema.scope::has);
    all.idOf(new IssuedNumbers(Set.of(), Collections.nCopies(schema.nodes, Long.MIN_VALUE), 0));
    slot = schema.internedSlots(1, any -> all);
  }

  @Override
  public void onStep(
      ParentState parent, int process, LocalTransition step, int carried, SuccessorBuffer draft) {
    if (tracksTimers && step.shows(Observation.TIMER_FIRES)) {
      onTimer(parent, draft);
    }
    if (!step.requests() && step.phase() == parent.processes[process].phase) {
      return;
    }
    IssuedNumbers before = all.get(draft.get(slot)).value;
    boolean timed = schema.time != null;
    String lock = schema.rivals.nameAfter(process, step);
    long floor =
        step.requests()
            ? largest(before, lock, old -> !old.isNew() || old.owner() == process)
            : before.floors().get(process);
    Set<Issued> issued = new HashSet<>();
    for (Issued old : before.issued()) {
      boolean ends =
          old.owner() == process && (old.hold() == Hold.OPEN || old.hold() == Hold.OPEN_ON_LEASE);
      issued.add(ends ? old.with(old.isNew(), timed ? Hold.ENDED_NOW : Hold.ENDED) : old);
    }
    Long given = step.number();
    if (given != null) {
      long number = given;
      Hold hold = holdOf(step, draft, (before.timedOut() & 1 << process) != 0);
      if (number < floor
          || issued.stream()
              .anyMatch(old -> old.number() == number && Objects.equals(old.lock(), lock))
          || (hold != Hold.NONE
              && number < largest(before, lock, old -> old.hold() == Hold.ENDED))) {
        draft.observe(Observation.NUMBER_NOT_RISING.bit);
      }
      issued.add(new Issued(lock, number, process, timed, hold).with(timed, hold));
    }
    List<Long> floors = new ArrayList<>(before.floors());
    floors.set(process, step.phase() == Phase.WAITING ? floor : Long.MIN_VALUE);
    draft.set(
        slot, all.idOf(new IssuedNumbers(issued, floors, before.timedOut() & ~(1 << process))));
  }

  private void onTimer(ParentState parent, SuccessorBuffer draft) {
    int waiting = 0;
    for (int process = 0; process < schema.nodes; process++) {
      waiting |= parent.processes[process].phase == Phase.WAITING ? 1 << process : 0;
    }
    IssuedNumbers before = all.get(draft.get(slot)).value;
    if (waiting != before.timedOut()) {
      draft.set(slot, all.idOf(new IssuedNumbers(before.issued(), before.floors(), waiting)));
    }
  }

  private static long largest(
      IssuedNumbers numbers, @Nullable String lock, Predicate<Issued> counts) {
    return numbers.issued().stream()
        .filter(old -> Objects.equals(old.lock(), lock) && counts.test(old))
        .mapToLong(Issued::number)
        .reduce(Long.MIN_VALUE, Math::max);
  }

  /** The hold that a step begins. It may be stale in just the cases that a history's may. */
  private Hold holdOf(LocalTransition step, SuccessorBuffer draft, boolean timedOut) {
    boolean faulted = draft.get(schema.faultsMade) > 0;
    if (step.leaseNanos() != Long.MAX_VALUE) {
      return step.leaseNanos() <= 0 || (faulted && schema.scope.has(FaultKind.SKEW))
          ? Hold.NONE
          : Hold.OPEN_ON_LEASE;
    }
    boolean mayBeRevoked =
        timedOut ? faulted || mayBeSlowed : faulted && schema.scope.traits().isTimed();
    return !step.shows(Observation.GRANT) || mayBeRevoked ? Hold.NONE : Hold.OPEN;
  }

  @Override
  public void onTimePassing(ParentState parent, long nanos, SuccessorBuffer draft) {
    int expired = requireNonNull(schema.time).overdueHolders(parent, nanos);
    InternedNumbers before = all.get(draft.get(slot));
    InternedNumbers after = before.lookup(expired);
    if (after == null) {
      Set<Issued> issued =
          before.value.issued().stream().map(old -> old.later(expired)).collect(Collectors.toSet());
      after =
          before.putIfAbsent(
              expired,
              all.intern(
                  new IssuedNumbers(issued, before.value.floors(), before.value.timedOut())));
    }
    draft.set(slot, after.id);
  }

  @Override
  public long bytes() {
    return 400L * all.size();
  }
}
