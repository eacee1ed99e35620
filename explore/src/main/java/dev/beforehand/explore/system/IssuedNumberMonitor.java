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
import java.util.Set;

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
  private record IssuedNumbers(Set<Long> issued, List<Long> floors) {}

  private final ConcurrentInterner<IssuedNumbers, IssuedNumbers> all = ConcurrentInterner.ofKeys();
  private final int slot;

  IssuedNumberMonitor(StateSchema schema) {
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
    Set<Long> issued = before.issued();
    long floor =
        step.requests()
            ? issued.stream().reduce(Long.MIN_VALUE, Math::max)
            : before.floors().get(process);
    Long number = step.number();
    if (number != null) {
      issued = new HashSet<>(issued);
      if (!issued.add(number) || number < floor) {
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
