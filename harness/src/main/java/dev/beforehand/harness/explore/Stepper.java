package dev.beforehand.harness.explore;

import dev.beforehand.impl.Input;
import dev.beforehand.impl.ProcessState.Phase;
import org.jspecify.annotations.Nullable;

/** Carries out one step of one process on a draft. It is for one thread at a time. */
final class Stepper {
  /** A call of a handler that has not returned yet. */
  static final class Call {
    final long edge;
    int polls;

    Call(long edge) {
      this.edge = edge;
    }
  }

  /** The call that is running, for another thread to watch. */
  volatile @Nullable Call call;

  /** Masks of the processes that hold the lock, and that are down for good, in the parent. */
  int holders;

  int gone;

  private final Model model;
  private final Successors draft;
  private final @Nullable OrderMonitor order;
  private final @Nullable ReleaseMonitor releases;
  private final boolean watchesNumbers;

  Stepper(Model model, Successors draft) {
    this.model = model;
    this.draft = draft;
    this.order =
        model.watches.contains(Model.Watch.REQUESTS) ? new OrderMonitor(model, draft) : null;
    this.releases =
        model.watches.contains(Model.Watch.RELEASES) ? new ReleaseMonitor(model, draft) : null;
    this.watchesNumbers = model.watches.contains(Model.Watch.NUMBERS);
  }

  /**
   * Gives the process an input, and says whether the search may go on from the draft.
   *
   * @param carried the marks of the message, if the input is one
   */
  boolean step(int process, Site site, int input, int carried) {
    Transition step = site.recall(input);
    if (step == null) {
      call = new Call(draft.edge());
      step = model.steps.learn(process, site, input);
      call = null;
    }
    draft.see(step.signs());
    if ((step.signs() & Sign.FATAL) != 0) {
      return false;
    }
    draft.set(model.sites + process, step.next());
    int marks = 0;
    if (order != null) {
      marks = order.begin(process, carried, step.requests());
    } else if (releases != null) {
      boolean released = input == Steps.input(Input.Simple.RELEASE);
      marks = releases.begin(process, carried, released, step.shows(Sign.GRANT));
    }
    for (Transition.Send send : step.sends()) {
      if ((gone & 1 << send.to()) == 0) {
        int link = model.link(process, send.to());
        int grant = order != null && send.afterGrant() ? order.grantMark(process) : 0;
        draft.set(link, draft.line(link).plus(Line.letter(send.message(), marks | grant)).id);
      }
    }
    if (step.shows(Sign.ANSWER) || step.shows(Sign.REQUEST_FAILS)) {
      served(step);
    }
    if (order != null) {
      order.end(process, step, holders);
    }
    if (watchesNumbers && (step.requests() || site.phase == Phase.WAITING)) {
      keepLedger(process, step);
    }
    return !step.shows(Sign.OUT_OF_BOUNDS);
  }

  private void served(Transition step) {
    if (step.shows(Sign.GRANT) && holders != 0) {
      draft.see(Sign.TWO_HOLD.bit);
    }
    draft.set(model.timeouts, 0);
    draft.set(model.busySteps, 0);
  }

  private void keepLedger(int process, Transition step) {
    Phase phase = step.phase();
    if (!step.requests() && phase == Phase.WAITING) {
      return;
    }
    Ledger.Key ledger = model.ledgers.get(draft.get(model.ledger)).key();
    if (step.requests()) {
      ledger = ledger.asked(process);
    }
    Long number = step.number();
    if (number != null && !ledger.allows(process, number)) {
      draft.see(Sign.NUMBER_FALLS.bit);
    }
    if (phase != Phase.WAITING) {
      ledger = ledger.ended(process, number);
    }
    draft.set(model.ledger, model.ledgers.intern(ledger).id());
  }
}
