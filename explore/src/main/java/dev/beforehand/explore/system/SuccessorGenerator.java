package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.StateQueue;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.Input.Simple;
import java.util.Arrays;
import java.util.List;

/**
 * The rules of the search: what may happen next in a state. They are those of the simulator without
 * its time, so any step may be put off for any number of others, which is all that delay, pause and
 * partition do. It is for one thread at a time.
 */
public final class SuccessorGenerator {
  public final SuccessorBuffer next;
  public final TransitionApplier stepper;

  private final StateSchema schema;
  private final BitLayout layout;
  private final ExplorationSettings settings;
  private final int nodes;
  private final int requests;
  private final boolean reorders;
  private final boolean loses;
  private final boolean duplicates;
  private final boolean crashes;
  private final boolean restarts;
  private final boolean watchesBusy;
  private final LocalState[] sites;

  // The state that is being expanded.
  private long[] keys = new long[0];
  private int at;
  private int index;
  private boolean mayFault;
  private boolean anyWaits;

  public SuccessorGenerator(StateSchema schema, BitLayout layout) {
    ExplorationScope scope = schema.scope;
    this.schema = schema;
    this.layout = layout;
    this.next = new SuccessorBuffer(schema, layout);
    this.stepper = new TransitionApplier(schema, next);
    this.settings = scope.settings();
    this.nodes = schema.nodes;
    this.requests = scope.requests();
    this.reorders = scope.has(FaultKind.REORDER);
    this.loses = scope.has(FaultKind.LOSS);
    this.duplicates = scope.has(FaultKind.DUPLICATE);
    this.crashes = scope.has(FaultKind.CRASH);
    this.restarts = scope.has(FaultKind.RESTART);
    this.watchesBusy = schema.tracked.contains(StateSchema.Tracked.BUSY_STEPS);
    this.sites = new LocalState[nodes];
  }

  /** Makes the successors of some states on one page of the trail. */
  public void expand(StateQueue queue, int from, int to) {
    next.clear();
    keys = queue.pageOf(from);
    for (index = from; index < to; index++) {
      at = index % StateQueue.PAGE * layout.words;
      readState();
      if (index == StateQueue.ROOT) {
        start();
      } else {
        expand();
      }
    }
    next.sortByShard();
  }

  private void readState() {
    int holders = 0;
    int down = 0;
    anyWaits = false;
    for (int process = 0; process < nodes; process++) {
      LocalState localState =
          schema.transitions.statesOf(process).get(get(schema.localStates + process));
      sites[process] = localState;
      holders |= localState.phase == Phase.HOLDING ? 1 << process : 0;
      down |= localState.phase == Phase.DOWN ? 1 << process : 0;
      anyWaits |= localState.phase == Phase.WAITING;
    }
    stepper.holders = holders;
    stepper.gone = restarts || index == StateQueue.ROOT ? 0 : down;
    mayFault =
        (reorders || loses || duplicates || crashes || restarts)
            && get(schema.faultsMade) < settings.faults();
  }

  private void start() {
    begin(PackedMove.NONE);
    for (int process = 0; process < nodes; process++) {
      if (!stepper.step(process, sites[process], TransitionCache.input(Simple.START), 0)) {
        return;
      }
    }
    next.keep();
  }

  private void expand() {
    boolean obliged = false;
    boolean timersSet = false;
    for (int process = 0; process < nodes; process++) {
      LocalState localState = sites[process];
      if (localState.phase == Phase.DOWN) {
        obliged |= whileDown(process);
      } else {
        obliged |= client(process, localState);
        obliged |= deliveries(process);
        obliged |= dueTimers(process, localState);
        timersSet |= localState.laterTimers.length > 0;
      }
    }
    if (timersSet) {
      laterTimers(obliged || !anyWaits);
    } else if (!obliged && anyWaits) {
      observe(
          Observation.DEADLOCK.bit | (get(schema.overtaken) == 0 ? 0 : Observation.OVERTAKEN.bit));
    }
    if (get(schema.appMessagesMade) < settings.appMessages()) {
      application();
    }
    if (mayFault || duplicates) {
      faults();
    }
    if (!settings.invariants().isEmpty()) {
      testInvariants();
    }
  }

  /** This and the next few say whether any of their moves is obliged to happen. */
  private boolean client(int process, LocalState localState) {
    if (localState.phase == Phase.HOLDING) {
      begin(PackedMove.of(Kind.RELEASE, process));
      finish(process, TransitionCache.input(Simple.RELEASE), 0);
      return true;
    }
    if (localState.phase == Phase.IDLE && get(schema.requestsMade + process) < requests) {
      begin(PackedMove.of(Kind.REQUEST, process));
      if (requests != Traits.UNBOUNDED) {
        next.increment(schema.requestsMade + process);
      }
      finish(process, TransitionCache.input(Simple.REQUEST), 0);
    }
    return false;
  }

  private boolean deliveries(int to) {
    boolean any = false;
    for (int from = 0; from < nodes; from++) {
      if (get(schema.link(from, to)) != 0) {
        deliver(from, to, 0, false);
        any = true;
      }
    }
    return any;
  }

  private boolean dueTimers(int process, LocalState localState) {
    for (int timer : localState.dueTimers) {
      begin(PackedMove.of(Kind.TIMER, process, 0, timer));
      if (countBusyStep()) {
        finish(process, TransitionCache.timer(timer), 0);
      }
    }
    return localState.dueTimers.length > 0;
  }

  /** What arrives while a process is down is dropped. What is still on its way then is not. */
  private boolean whileDown(int process) {
    if (!restarts) {
      return false;
    }
    begin(PackedMove.of(Kind.RESTART, process));
    finish(process, TransitionCache.input(Simple.RESTART), 0);
    for (int from = 0; from < nodes; from++) {
      int length = channel(schema.link(from, process)).entries.length;
      int extent = reorders && mayFault && from != process ? length : Math.min(length, 1);
      for (int position = 0; position < extent; position++) {
        drop(Kind.DELIVER, from, process, position);
      }
    }
    return !crashes;
  }

  /** Overtaking, and leaving a copy behind, each cost a fault. */
  private void deliver(int from, int to, int position, boolean keepCopy) {
    int link = schema.link(from, to);
    begin(PackedMove.of(Kind.DELIVER, to, from, position) | (keepCopy ? PackedMove.KEEP_COPY : 0));
    ChannelContents line = next.channel(link);
    long letter = line.entries[position];
    next.set(link, line.without(position).id);
    if (position > 0) {
      next.increment(schema.faultsMade);
    }
    if (keepCopy) {
      // The copy needs no marks: its receiver gets them now.
      int copies = schema.copiesOf(link);
      next.set(
          copies,
          next.channel(copies)
              .plus(ChannelContents.entry(ChannelContents.messageOf(letter), 0))
              .id);
      next.increment(schema.faultsMade);
    }
    if (countBusyStep()) {
      finish(to, ChannelContents.messageOf(letter), ChannelContents.marksOf(letter));
    }
  }

  private void drop(Kind kind, int from, int to, int position) {
    int link = schema.link(from, to);
    begin(PackedMove.of(kind, to, from, position));
    next.set(link, next.channel(link).without(position).id);
    if (kind == Kind.LOSE || position > 0) {
      next.increment(schema.faultsMade);
    }
    next.keep();
  }

  /** Any timer may run out next, whatever its length. Two bounds keep retries finite. */
  private void laterTimers(boolean early) {
    int counter = early ? schema.earlyTimers : schema.timeouts;
    if (get(counter) == (early ? settings.earlyTimers() : settings.timeouts())) {
      observe(early ? 0 : Observation.TIMEOUTS_EXHAUSTED.bit);
      return;
    }
    for (int process = 0; process < nodes; process++) {
      for (int timer : sites[process].laterTimers) {
        begin(PackedMove.of(Kind.TIMER, process, 0, timer));
        next.increment(counter);
        finish(process, TransitionCache.timer(timer), 0);
      }
    }
  }

  private void application() {
    for (int process = 0; process < nodes; process++) {
      for (int to = 0; to < nodes && sites[process].phase != Phase.DOWN; to++) {
        boolean local = to == process;
        begin(
            local ? PackedMove.of(Kind.LOCAL, process) : PackedMove.of(Kind.TELL, process, to, 0));
        next.increment(schema.appMessagesMade);
        finish(process, local ? TransitionCache.input(Simple.LOCAL) : TransitionCache.tell(to), 0);
      }
    }
  }

  private void faults() {
    for (int to = 0; to < nodes; to++) {
      if (sites[to].phase == Phase.DOWN) {
        continue;
      }
      for (int from = 0; from < nodes; from++) {
        // What a process sends to itself crosses no link.
        if (mayFault && from != to) {
          linkFaults(from, to);
        }
        if (duplicates) {
          deliverCopies(from, to);
        }
      }
      if (mayFault && (crashes || restarts)) {
        crash(to);
      }
    }
  }

  private void linkFaults(int from, int to) {
    int length = channel(schema.link(from, to)).entries.length;
    int faultsLeft = settings.faults() - get(schema.faultsMade);
    // Without reordering, a message might as well be lost only when its turn has come.
    for (int position = 0; position < Math.min(length, reorders ? length : 1); position++) {
      if (position > 0) {
        deliver(from, to, position, false);
      }
      if (duplicates && faultsLeft > Math.min(position, 1)) {
        deliver(from, to, position, true);
      }
      if (loses) {
        drop(Kind.LOSE, from, to, position);
      }
    }
  }

  private void deliverCopies(int from, int to) {
    int slot = schema.copiesOf(schema.link(from, to));
    ChannelContents copies = channel(slot);
    for (int position = 0; position < copies.entries.length; position++) {
      int choice = PackedMove.of(Kind.DUPLICATE, to, from, position);
      int message = ChannelContents.messageOf(copies.entries[position]);
      begin(choice);
      next.set(slot, copies.without(position).id);
      finish(to, message, 0);
      if (mayFault) {
        begin(choice | PackedMove.KEEP_COPY);
        next.increment(schema.faultsMade);
        finish(to, message, 0);
      }
    }
  }

  private void crash(int process) {
    begin(PackedMove.of(Kind.CRASH, process));
    next.increment(schema.faultsMade);
    if (!stepper.step(process, sites[process], TransitionCache.input(Simple.CRASH), 0)) {
      return;
    }
    if (!restarts) {
      // Nothing about a process that is gone for good can matter again, but to an invariant.
      if (settings.invariants().isEmpty()) {
        next.set(schema.localStates + process, 0);
      }
      next.set(schema.requestsMade + process, 0);
      next.set(schema.known + process, 0);
      for (int from = 0; from < nodes; from++) {
        next.set(schema.link(from, process), 0);
        next.set(schema.copiesOf(schema.link(from, process)), 0);
      }
    }
    next.keep();
  }

  /** Counts a step that is taken while a client waits, unless there have been too many in a row. */
  private boolean countBusyStep() {
    if (!watchesBusy || !anyWaits) {
      return true;
    }
    if (get(schema.busySteps) == schema.maxBusySteps) {
      observe(Observation.POSSIBLE_LIVELOCK.bit);
      return false;
    }
    next.increment(schema.busySteps);
    return true;
  }

  private void testInvariants() {
    List<ProcessState> processes =
        Arrays.stream(sites).map(localState -> localState.key.process()).toList();
    for (int i = 0; i < settings.invariants().size(); i++) {
      ExplorationSettings.NamedInvariant invariant = settings.invariants().get(i);
      try {
        observe(invariant.test().test(processes) ? 0 : Observation.ofInvariant(i));
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new InputException("the invariant '" + invariant.name() + "' threw " + e);
      }
    }
  }

  private void begin(int choice) {
    next.begin(keys, at, StateQueue.edge(index, choice));
  }

  private void finish(int process, int input, int marks) {
    if (stepper.step(process, sites[process], input, marks)) {
      next.keep();
    }
  }

  private void observe(long observed) {
    next.observations.record(observed, StateQueue.edge(index, PackedMove.NONE));
  }

  private int get(int slot) {
    return layout.get(keys, at, slot);
  }

  private ChannelContents channel(int slot) {
    return schema.channels[slot].pool.get(get(slot));
  }
}
