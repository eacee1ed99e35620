package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.impl.ProcessState.Phase;

/**
 * Watches for a grant out of order. Each process has at most one request open, so one bit for each
 * process tells which open requests a process or a message has in its past: its marks.
 *
 * <p>A request can be forgotten once it is granted. If a later grant does not follow from that one,
 * it comes first in another interleaving, and is caught there. The exception is a grant that
 * follows from a message sent just before the other, in the same step. Both processes then hold the
 * lock together, so only then does it take {@link StateSchema.Tracked#GRANTS} to be sure.
 */
final class RequestOrderMonitor {
  private final StateSchema schema;
  private final SuccessorBuffer draft;
  private final boolean throughHolds;
  private final int everyone;

  RequestOrderMonitor(StateSchema schema, SuccessorBuffer draft) {
    this.schema = schema;
    this.draft = draft;
    this.throughHolds = schema.tracked.contains(StateSchema.Tracked.GRANTS);
    this.everyone = (1 << schema.nodes) - 1;
  }

  /** Begins a step, and returns the marks of the messages that it sends. */
  int begin(int process, int carried, boolean requests) {
    int known = draft.get(schema.known + process) | carried;
    if (requests) {
      draft.set(schema.earlier + process, known & everyone);
      known |= 1 << process;
    }
    draft.set(schema.known + process, known);
    return known;
  }

  /** The mark that the process's messages have after its grant, if grants are watched. */
  int grantMark(int process) {
    return throughHolds ? 1 << (schema.nodes + process) : 0;
  }

  /** Ends a step that was taken while {@code holders} held the lock. */
  void end(int process, LocalTransition step, int holders) {
    int known = draft.get(schema.known + process);
    if (step.shows(Observation.GRANT)) {
      int earlier = draft.get(schema.earlier + process);
      int overtaken = draft.get(schema.overtaken);
      int waiting = earlier & ~holders;
      if (waiting != 0) {
        draft.observe(Observation.OVERTAKING.bit);
      }
      if ((overtaken & 1 << process) != 0 || (earlier & holders & ~(known >> schema.nodes)) != 0) {
        draft.observe(Observation.OVERTAKING.bit | Observation.OVERTAKEN.bit);
      }
      draft.set(schema.overtaken, overtaken | waiting);
      draft.set(schema.earlier + process, 0);
      draft.set(schema.known + process, known | grantMark(process));
    }
    Phase phase = step.phase();
    boolean open = phase == Phase.WAITING || (throughHolds && phase == Phase.HOLDING);
    if (!open && (known & (1 << process | grantMark(process))) != 0) {
      forget(process);
    }
  }

  private void forget(int process) {
    int marks = 1 << process | grantMark(process);
    draft.set(schema.earlier + process, 0);
    clear(schema.overtaken, marks);
    for (int to = 0; to < schema.nodes; to++) {
      clear(schema.known + to, marks);
      clear(schema.earlier + to, marks);
    }
    draft.unmarkMessages(marks);
  }

  private void clear(int slot, int marks) {
    draft.set(slot, draft.get(slot) & ~marks);
  }
}
