package dev.beforehand.explore.system;

import static java.util.Objects.requireNonNull;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.PhysicalTime;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.store.StateQueue;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.explore.system.PackedPath.DrawingMove;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.sim.HandlerHeartbeat;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Input.Simple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a move that {@link EnabledMoves} has listed: it copies the parent state to a draft, changes
 * that, and keeps it as a successor. It is for one thread at a time.
 *
 * <p>The private methods that return a boolean say whether the search may go on from the draft. It
 * may not after a handler has failed, or outside the protocol's own bounds.
 */
final class MoveApplier {
  /** Shows the edge whose handler is running to the thread that watches for a stuck one. */
  final HandlerHeartbeat<Long> heartbeat = new HandlerHeartbeat<>();

  /** Whether the last move began or ended a client's call or hold. */
  boolean changedCall;

  private final StateSchema schema;
  private final ParentState parent;
  private final SuccessorBuffer draft;
  private final ClientMoves clients;
  private final BranchChooser branches;
  private final @Nullable TimeRules rules;
  private final @Nullable DiscreteTime time;
  private int current;

  MoveApplier(
      StateSchema schema,
      ParentState parent,
      ClientMoves clients,
      @Nullable TimeRules rules,
      SuccessorBuffer draft) {
    this.clients = clients;
    this.rules = rules;
    this.branches = new BranchChooser(schema.time);
    this.time = schema.time;
    this.schema = schema;
    this.parent = parent;
    this.draft = draft;
  }

  /** From now on, a move is made only with these random numbers, and not with all. */
  void follow(List<Integer> draws) {
    branches.follow(draws);
  }

  /** Starts all processes, which leads from the root to the initial states. */
  void start() {
    current = PackedMove.NONE;
    do {
      startOnce();
    } while (branches.advance());
  }

  /** Makes a move, once for each sequence of random numbers that it can draw. */
  void apply(int packed) {
    changedCall = false;
    current = packed;
    do {
      applyOnce(packed);
    } while (branches.advance());
  }

  private void startOnce() {
    draft.begin(parent.keys, parent.at, StateQueue.edge(parent.index, PackedMove.NONE));
    for (int process = 0; process < schema.nodes; process++) {
      if (!step(process, Simple.START)) {
        return;
      }
    }
    if (time != null) {
      time.onStart(parent, draft);
    }
    draft.keep();
  }

  private void applyOnce(int move) {
    draft.begin(parent.keys, parent.at, StateQueue.edge(parent.index, move));
    int process = PackedMove.process(move);
    boolean goesOn =
        switch (PackedMove.kind(move)) {
          case REQUEST, RELEASE, FINAL_CALL, GIVE_UP, LOCAL, TELL -> clientMove(process, move);
          case DELIVER, LOSE -> takeMessage(process, move);
          case LOSE_IN_CRASH -> loseNewest(PackedMove.peer(move), process);
          case DUPLICATE -> deliverCopy(process, move);
          case TIMER -> fireTimer(process, move);
          case CRASH -> crash(process);
          case RESTART -> step(process, Simple.RESTART);
          case NOTE -> {
            requireNonNull(rules).apply(move, draft);
            yield true;
          }
        };
    if (goesOn) {
      draft.keep();
    }
  }

  private boolean clientMove(int process, int move) {
    if (rules != null) {
      rules.advance(rules.durationOf(move), draft);
    }
    return step(process, clients.apply(move, draft), 0);
  }

  /** Takes a message off its link, and delivers it unless it is lost or its receiver is down. */
  private boolean takeMessage(int to, int move) {
    int link = schema.link(PackedMove.peer(move), to);
    int position = PackedMove.detail(move);
    boolean lost = PackedMove.kind(move) == Kind.LOSE;
    ChannelContents channel = parent.channel(link);
    take(PackedMove.peer(move), to, channel, position, !lost);
    if (lost || position > 0) {
      draft.increment(schema.faultsMade);
    }
    if (lost || parent.isDown(to)) {
      return true;
    }
    long entry = channel.entries[position];
    int message = ChannelContents.messageOf(entry);
    if ((move & PackedMove.KEEP_COPY) != 0) {
      // The copy needs no marks: its receiver gets them now.
      append(schema.copiesOf(link), message, 0);
      draft.increment(schema.faultsMade);
    }
    return countBusyStep() && step(to, message, ChannelContents.marksOf(entry));
  }

  private boolean loseNewest(int from, int to) {
    ChannelContents channel = parent.channel(schema.link(from, to));
    take(from, to, channel, channel.entries.length - 1, false);
    return true;
  }

  private void take(int from, int to, ChannelContents channel, int position, boolean arrives) {
    draft.set(schema.link(from, to), channel.without(position).id);
    if (time != null) {
      time.onTake(from, to, position, arrives, draft);
    }
  }

  private boolean deliverCopy(int to, int move) {
    int slot = schema.copiesOf(schema.link(PackedMove.peer(move), to));
    int position = PackedMove.detail(move);
    ChannelContents copies = parent.channel(slot);
    if ((move & PackedMove.KEEP_COPY) != 0) {
      draft.increment(schema.faultsMade);
    } else {
      draft.set(slot, copies.without(position).id);
    }
    if (time != null) {
      time.onArrival(PackedMove.peer(move), to, draft);
    }
    return step(to, ChannelContents.messageOf(copies.entries[position]), 0);
  }

  private boolean fireTimer(int process, int move) {
    if ((move & PackedMove.EARLY) != 0) {
      draft.increment(schema.earlyTimers);
    } else if ((move & PackedMove.TIMEOUT) != 0) {
      draft.increment(schema.timeouts);
    } else if (!countBusyStep()) {
      return false;
    }
    return step(process, TransitionCache.timer(PackedMove.detail(move)), 0);
  }

  private boolean crash(int process) {
    draft.increment(schema.faultsMade);
    boolean goesOn = step(process, Simple.CRASH);
    clients.onCrash(process, draft);
    if (!schema.restarts) {
      // Nothing about a process that is gone for good can matter again, but to an invariant.
      if (schema.scope.sought().isEmpty()) {
        draft.set(schema.localStates + process, 0);
      }
      if (time != null) {
        time.onGone(process, draft);
      }
      for (int from = 0; from < schema.nodes; from++) {
        draft.set(schema.link(from, process), 0);
        draft.set(schema.copiesOf(schema.link(from, process)), 0);
      }
    }
    return goesOn;
  }

  /** Counts a step that is taken while a client waits, unless there have been too many in a row. */
  private boolean countBusyStep() {
    if (schema.maxBusySteps == 0 || !parent.anyWaits) {
      return true;
    }
    if (parent.get(schema.busySteps) == schema.maxBusySteps) {
      draft.observe(Observation.POSSIBLE_LIVELOCK.bit);
      return false;
    }
    draft.increment(schema.busySteps);
    return true;
  }

  private boolean step(int process, Simple input) {
    return step(process, TransitionCache.input(input), 0);
  }

  /** Gives the process an input. If that is a message, {@code carried} are its marks. */
  private boolean step(int process, int input, int carried) {
    LocalTransition step = parent.processes[process].lookup(input);
    if (step == null || step.shows(Observation.READS_TIME)) {
      step = compute(process, input);
    }
    if (step.branches() != null) {
      step = branch(step, step.branches());
    }
    draft.observe(step.observations());
    if ((step.observations() & Observation.FATAL) != 0) {
      return false;
    }
    draft.set(schema.localStates + process, step.next());
    if (step.clientEvents() != null && endsWait(process, step)) {
      draft.set(schema.timeouts, 0);
      draft.set(schema.busySteps, 0);
    }
    if (step.shows(Observation.GRANT)) {
      checkGrant(process, step);
    }
    if (step.shows(Observation.ANSWER) && !clients.onAnswer(draft)) {
      return false;
    }
    if (time != null) {
      time.onStep(process, step, draft);
    }
    changedCall |= step.clientEvents() != null;
    for (PropertyMonitor monitor : schema.monitors) {
      monitor.onStep(parent, process, step, carried, draft);
    }
    if (step.shows(Observation.OUT_OF_BOUNDS)) {
      return false;
    }
    send(process, step);
    return true;
  }

  /** Takes one branch of a step that draws, and notes its numbers on the draft's edge. */
  private LocalTransition branch(LocalTransition step, LocalTransition.Branches all) {
    LocalTransition taken = branches.pick(all);
    int id = schema.drawingMoves.idOf(new DrawingMove(current, branches.draws()));
    draft.setEdge(StateQueue.edge(parent.index, PackedMove.drawing(id)));
    draft.observe(
        step.observations() | (branches.isAtLimit() ? Observation.TOO_MANY_DRAWS.bit : 0));
    return taken;
  }

  /** Whether the step ends a request, in any way but a crash. */
  private boolean endsWait(int process, LocalTransition step) {
    return step.phase() != Phase.WAITING
        && step.phase() != Phase.DOWN
        && (step.requests() || parent.processes[process].phase == Phase.WAITING);
  }

  /** The outcome of an input that is new to the process's state, or that depends on the time. */
  private LocalTransition compute(int process, int input) {
    LocalState state = parent.processes[process];
    PhysicalTime physical = null;

    if (time != null && schema.scope.readsTime()) {
      physical = new PhysicalTime(time.now(draft), time.offset(process, draft));

      LocalTransition known = state.lookup(schema.transitions.keyAt(input, physical));
      if (known != null) {
        return known;
      }
    }
    heartbeat.enter(draft.edge());
    try {
      return schema.transitions.compute(process, state, input, physical);
    } finally {
      heartbeat.leave();
    }
  }

  private void checkGrant(int process, LocalTransition step) {
    int holders =
        time != null && schema.scope.traits().isTimed()
            ? time.lastingHolders(parent)
            : parent.holders;
    if (holders != 0 && schema.rivals.leaveNoRoom(parent, holders, process, step)) {
      draft.observe(Observation.TWO_HOLDERS.bit);
    }
  }

  private void send(int from, LocalTransition step) {
    for (LocalTransition.AddressedMessage send : step.sends()) {
      if (schema.restarts || !parent.isDown(send.to())) {
        boolean beforeGrant = step.shows(Observation.GRANT) && !send.afterGrant();
        int marks = 0;
        for (PropertyMonitor monitor : schema.monitors) {
          marks |= monitor.marksToSend(from, beforeGrant, draft);
        }
        append(schema.link(from, send.to()), send.message(), marks);
        if (time != null) {
          time.onSend(from, send.to(), draft);
        }
      }
    }
  }

  private void append(int slot, int message, int marks) {
    draft.set(slot, schema.channel(slot, draft.get(slot)).plus(message, marks).id);
  }
}
