package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.impl.ProcessState.Phase;

/**
 * Looks for a request that is granted before one that happened before it. Each process has at most
 * one request open, so one mark for each process tells which open requests a process or a message
 * has in its causal past.
 *
 * <p>A request can be forgotten once it is granted. If a later grant does not follow from that one,
 * it comes first in another interleaving, and is caught there. The exception is a grant that
 * follows from a message sent just before the other, in the same step. Both processes then hold the
 * lock together, so only then does it take {@link StateSchema.Tracked#GRANTS} to be sure: a request
 * stays open until its release, and a second mark tells who knows of its grant.
 */
final class RequestOrderMonitor implements PropertyMonitor {
  private final StateSchema schema;
  private final boolean tracksGrants;
  private final int everyone;

  // For each process, a slot with the marks in its past, and one with the requests before its own.
  private final int knownSlots;
  private final int earlierSlots;

  // The processes whose open requests have been overtaken.
  private final int overtakenSlot;

  RequestOrderMonitor(StateSchema schema, boolean tracksGrants) {
    this.schema = schema;
    this.tracksGrants = tracksGrants;
    everyone = (1 << schema.nodes) - 1;
    knownSlots =
        schema.boundedSlots(schema.nodes, tracksGrants ? everyone << schema.nodes : everyone);
    earlierSlots = schema.boundedSlots(schema.nodes, everyone);
    overtakenSlot = schema.boundedSlots(1, everyone);
  }

  @Override
  public long onState(ParentState state, long observed) {
    boolean deadlock = (observed & Observation.DEADLOCK.bit) != 0;
    return deadlock && state.get(overtakenSlot) != 0 ? Observation.OVERTAKEN.bit : 0;
  }

  @Override
  public void onStep(
      ParentState parent, int process, LocalTransition step, int carried, SuccessorBuffer draft) {
    int known = draft.get(knownSlots + process) | carried;
    if (step.requests()) {
      draft.set(
          earlierSlots + process,
          schema.rivals.orderedWith(parent, known & everyone, process, step));
      known |= 1 << process;
    }
    if (step.shows(Observation.GRANT)) {
      judgeGrant(process, known >> schema.nodes, parent.holders, draft);
      known |= grantMark(process);
    }
    boolean goneForGood = step.phase() == Phase.DOWN && !schema.restarts;
    draft.set(knownSlots + process, goneForGood ? 0 : known);
    boolean open = step.phase() == Phase.WAITING || (tracksGrants && step.phase() == Phase.HOLDING);
    int own = 1 << process | grantMark(process);
    if (!open && (known & own) != 0) {
      draft.set(earlierSlots + process, 0);
      forget(own, draft);
    }
  }

  @Override
  public int marksToSend(int process, boolean beforeGrant, SuccessorBuffer draft) {
    return draft.get(knownSlots + process) & ~(beforeGrant ? grantMark(process) : 0);
  }

  private int grantMark(int process) {
    return tracksGrants ? 1 << (schema.nodes + process) : 0;
  }

  private void judgeGrant(int process, int knownGrants, int holders, SuccessorBuffer draft) {
    int earlier = draft.get(earlierSlots + process);
    int overtaken = draft.get(overtakenSlot);
    int waiting = earlier & ~holders;
    if (waiting != 0) {
      draft.observe(Observation.OVERTAKING.bit);
    }
    if ((overtaken & 1 << process) != 0 || (earlier & holders & ~knownGrants) != 0) {
      draft.observe(Observation.OVERTAKING.bit | Observation.OVERTAKEN.bit);
    }
    draft.set(overtakenSlot, overtaken | waiting);
    draft.set(earlierSlots + process, 0);
  }

  /** Takes the marks of a closed request off every slot and message. */
  private void forget(int marks, SuccessorBuffer draft) {
    for (int slot = knownSlots; slot <= overtakenSlot; slot++) {
      draft.set(slot, draft.get(slot) & ~marks);
    }
    schema.unmarkMessages(marks, draft);
  }
}
