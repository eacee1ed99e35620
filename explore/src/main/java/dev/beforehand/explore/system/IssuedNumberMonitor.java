package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.impl.ProcessState.Phase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges the fencing tokens, or the global clock's stamps, that a run gives out. No two may be
 * equal, and one that was asked for after another was returned must be larger.
 */
final class IssuedNumberMonitor implements PropertyMonitor {
  /**
   * The numbers of a run so far.
   *
   * @param floors for each waiting process, the largest number at the time of its request
   */
  private record IssuedNumbers(Set<Issued> issued, List<Long> floors) {}

  /** A number, and the name of the lock whose token it is. */
  private record Issued(@Nullable String lock, long number) {}

  private final ConcurrentInterner<IssuedNumbers, IssuedNumbers> all = ConcurrentInterner.ofKeys();
  private final int slot;
  private final LockRivals rivals;

  IssuedNumberMonitor(StateSchema schema) {
    rivals = schema.rivals;
    all.idOf(new IssuedNumbers(Set.of(), Collections.nCopies(schema.nodes, Long.MIN_VALUE)));
    slot = schema.internedSlots(1, any -> all);
  }

  @Override
  public void onStep(
      ParentState parent, int process, LocalTransition step, int carried, SuccessorBuffer draft) {
    boolean waits = step.phase() == Phase.WAITING;
    if (!step.requests() && (waits || parent.processes[process].phase != Phase.WAITING)) {
      return;
    }
    IssuedNumbers before = all.get(draft.get(slot));
    Set<Issued> issued = before.issued();
    String lock = rivals.nameAfter(process, step);
    long floor =
        step.requests()
            ? issued.stream()
                .filter(old -> Objects.equals(old.lock(), lock))
                .mapToLong(Issued::number)
                .reduce(Long.MIN_VALUE, Math::max)
            : before.floors().get(process);
    Long number = step.number();
    if (number != null) {
      issued = new HashSet<>(issued);
      if (!issued.add(new Issued(lock, number)) || number < floor) {
        draft.observe(Observation.NUMBER_NOT_RISING.bit);
      }
    }
    List<Long> floors = new ArrayList<>(before.floors());
    floors.set(process, waits ? floor : Long.MIN_VALUE);
    draft.set(slot, all.idOf(new IssuedNumbers(issued, floors)));
  }

  @Override
  public long bytes() {
    return 400L * all.size();
  }
}
