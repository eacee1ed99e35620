package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Input;
import org.jspecify.annotations.Nullable;

/** Carries out one step of one process on a draft. It is for one thread at a time. */
public final class TransitionApplier {
  /** A call of a handler that has not returned yet. */
  public static final class RunningHandler {
    public final long edge;
    public int polls;

    RunningHandler(long edge) {
      this.edge = edge;
    }
  }

  /** The call that is running, for another thread to watch. */
  public volatile @Nullable RunningHandler call;

  /** Masks of the processes that hold the lock, and that are down for good, in the parent. */
  int holders;

  int gone;

  private final StateSchema schema;
  private final SuccessorBuffer draft;
  private final @Nullable RequestOrderMonitor order;
  private final @Nullable ReleaseMonitor releases;
  private final boolean watchesNumbers;

  TransitionApplier(StateSchema schema, SuccessorBuffer draft) {
    this.schema = schema;
    this.draft = draft;
    this.order =
        schema.tracked.contains(StateSchema.Tracked.REQUESTS)
            ? new RequestOrderMonitor(schema, draft)
            : null;
    this.releases =
        schema.tracked.contains(StateSchema.Tracked.RELEASES)
            ? new ReleaseMonitor(schema, draft)
            : null;
    this.watchesNumbers = schema.tracked.contains(StateSchema.Tracked.NUMBERS);
  }

  /**
   * Gives the process an input, and says whether the search may go on from the draft.
   *
   * @param carried the marks of the message, if the input is one
   */
  boolean step(int process, LocalState localState, int input, int carried) {
    LocalTransition step = localState.lookup(input);
    if (step == null) {
      call = new RunningHandler(draft.edge());
      step = schema.transitions.compute(process, localState, input);
      call = null;
    }
    draft.observe(step.observations());
    if ((step.observations() & Observation.FATAL) != 0) {
      return false;
    }
    draft.set(schema.localStates + process, step.next());
    int marks = 0;
    if (order != null) {
      marks = order.begin(process, carried, step.requests());
    } else if (releases != null) {
      boolean released = input == TransitionCache.input(Input.Simple.RELEASE);
      marks = releases.begin(process, carried, released, step.shows(Observation.GRANT));
    }
    for (LocalTransition.AddressedMessage send : step.sends()) {
      if ((gone & 1 << send.to()) == 0) {
        int link = schema.link(process, send.to());
        int grant = order != null && send.afterGrant() ? order.grantMark(process) : 0;
        draft.set(
            link,
            draft.channel(link).plus(ChannelContents.entry(send.message(), marks | grant)).id);
      }
    }
    if (step.shows(Observation.ANSWER) || step.shows(Observation.REQUEST_FAILS)) {
      served(step);
    }
    if (order != null) {
      order.end(process, step, holders);
    }
    if (watchesNumbers && (step.requests() || localState.phase == Phase.WAITING)) {
      keepLedger(process, step);
    }
    return !step.shows(Observation.OUT_OF_BOUNDS);
  }

  private void served(LocalTransition step) {
    if (step.shows(Observation.GRANT) && holders != 0) {
      draft.observe(Observation.TWO_HOLDERS.bit);
    }
    draft.set(schema.timeouts, 0);
    draft.set(schema.busySteps, 0);
  }

  private void keepLedger(int process, LocalTransition step) {
    Phase phase = step.phase();
    if (!step.requests() && phase == Phase.WAITING) {
      return;
    }
    IssuedNumbers.Key ledger = schema.ledgers.get(draft.get(schema.ledger)).key();
    if (step.requests()) {
      ledger = ledger.asked(process);
    }
    Long number = step.number();
    if (number != null && !ledger.allows(process, number)) {
      draft.observe(Observation.NUMBER_NOT_RISING.bit);
    }
    if (phase != Phase.WAITING) {
      ledger = ledger.ended(process, number);
    }
    draft.set(schema.ledger, schema.ledgers.intern(ledger).id());
  }
}
