package dev.beforehand.harness.explore;

import dev.beforehand.impl.ProcessState.Phase;

/**
 * Watches for a grant out of order. Each process has at most one request open, so one bit for each
 * process tells which open requests a process or a message has in its past: its marks.
 *
 * <p>A request can be forgotten once it is granted. If a later grant does not follow from that one,
 * it comes first in another interleaving, and is caught there. The exception is a grant that
 * follows from a message sent just before the other, in the same step. Both processes then hold the
 * lock together, so only then does it take {@link Model.Watch#GRANTS} to be sure.
 */
final class OrderMonitor {
  private final Model model;
  private final Successors draft;
  private final boolean throughHolds;
  private final int everyone;

  OrderMonitor(Model model, Successors draft) {
    this.model = model;
    this.draft = draft;
    this.throughHolds = model.watches.contains(Model.Watch.GRANTS);
    this.everyone = (1 << model.nodes) - 1;
  }

  /** Begins a step, and returns the marks of the messages that it sends. */
  int begin(int process, int carried, boolean requests) {
    int known = draft.get(model.known + process) | carried;
    if (requests) {
      draft.set(model.earlier + process, known & everyone);
      known |= 1 << process;
    }
    draft.set(model.known + process, known);
    return known;
  }

  /** The mark that the process's messages have after its grant, if grants are watched. */
  int grantMark(int process) {
    return throughHolds ? 1 << (model.nodes + process) : 0;
  }

  /** Ends a step that was taken while {@code holders} held the lock. */
  void end(int process, Transition step, int holders) {
    int known = draft.get(model.known + process);
    if (step.shows(Sign.GRANT)) {
      int earlier = draft.get(model.earlier + process);
      int overtaken = draft.get(model.overtaken);
      int waiting = earlier & ~holders;
      if (waiting != 0) {
        draft.see(Sign.OVERTAKING.bit);
      }
      if ((overtaken & 1 << process) != 0 || (earlier & holders & ~(known >> model.nodes)) != 0) {
        draft.see(Sign.OVERTAKING.bit | Sign.OVERTAKEN.bit);
      }
      draft.set(model.overtaken, overtaken | waiting);
      draft.set(model.earlier + process, 0);
      draft.set(model.known + process, known | grantMark(process));
    }
    Phase phase = step.phase();
    boolean open = phase == Phase.WAITING || (throughHolds && phase == Phase.HOLDING);
    if (!open && (known & (1 << process | grantMark(process))) != 0) {
      forget(process);
    }
  }

  private void forget(int process) {
    int marks = 1 << process | grantMark(process);
    draft.set(model.earlier + process, 0);
    clear(model.overtaken, marks);
    for (int to = 0; to < model.nodes; to++) {
      clear(model.known + to, marks);
      clear(model.earlier + to, marks);
    }
    draft.unmarkMessages(marks);
  }

  private void clear(int slot, int marks) {
    draft.set(slot, draft.get(slot) & ~marks);
  }
}
