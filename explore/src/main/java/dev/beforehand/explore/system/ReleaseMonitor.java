package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.store.SuccessorBuffer;

/**
 * Looks for a grant that the latest release did not happen before. Without timers this is not
 * needed: two holds that happened-before does not order overlap in another interleaving. With them,
 * that interleaving may have more early timers than the bounds allow.
 */
final class ReleaseMonitor implements PropertyMonitor {
  /** The mark of a message that has the latest release in its causal past. */
  private static final int MARK = 1;

  private final StateSchema schema;

  // The processes that have the latest release in their past: none until the first release.
  private final int informedSlot;

  ReleaseMonitor(StateSchema schema) {
    this.schema = schema;
    informedSlot = schema.boundedSlots(1, (1 << schema.nodes) - 1);
  }

  @Override
  public void onStep(
      ParentState parent, int process, LocalTransition step, int carried, SuccessorBuffer draft) {
    int informed = draft.get(informedSlot);
    if (step.releases()) {
      schema.unmarkMessages(MARK, draft);
      informed = 1 << process;
    } else if (carried == MARK) {
      informed |= 1 << process;
    }
    draft.set(informedSlot, informed);
    if (step.shows(Observation.GRANT) && informed != 0 && (informed & 1 << process) == 0) {
      draft.observe(Observation.TWO_HOLDERS.bit);
    }
  }

  @Override
  public int marksToSend(int process, boolean beforeGrant, SuccessorBuffer draft) {
    return (draft.get(informedSlot) & 1 << process) != 0 ? MARK : 0;
  }
}
