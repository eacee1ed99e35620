package dev.beforehand.explore.system;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.linear.Model;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationScope;
import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.BitLayout.SlotWidth;
import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.explore.system.ChannelContents.ChannelInterner;
import dev.beforehand.explore.system.PackedPath.DrawingMove;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a state of the whole system consists of, in one search: the contents of each link, the state
 * of each process, a counter for each bound, and what the monitors keep. Each part is a small
 * number in a slot of the {@link BitLayout}. A part that is not used stays 0 and takes no room.
 */
public final class StateSchema {
  /** What a search keeps beside the system's own state, to judge a property. Each adds states. */
  public enum Tracked {
    /** Which waiting requests each process and message knows of. */
    REQUESTS,
    /** With those, the requests of holders too, and who knows of their grants. */
    GRANTS,
    /** Which processes and messages know of the latest release. */
    RELEASES,
    /** The tokens or stamps that were given out. */
    NUMBERS,
    /** How many steps in a row have served no waiting client. */
    BUSY_STEPS,
    /** The requests that the clients make alone, after all else has ended. */
    LONE_REQUESTS,
    /** With those, clients keep what they are granted, until they hold all permits. */
    PERMITS,
    /** The ways in which the operations so far can be linearized. */
    LINEARIZATIONS
  }

  // In discrete time, the most timers that fire between two lone requests.
  private static final int LONE_TIMEOUTS = 12;

  public final ExplorationScope scope;
  final TransitionCache transitions;
  final PropertyMonitor[] monitors;
  final ConcurrentInterner<DrawingMove, DrawingMove> drawingMoves = ConcurrentInterner.ofKeys();
  final int nodes;
  final boolean restarts;
  final int maxTimeouts;

  /** The bound on {@link Tracked#BUSY_STEPS}, or 0 if they are not tracked. */
  final int maxBusySteps;

  // The first of one slot for each process.
  final int localStates;
  final int requestsMade;

  // The slots of single counters.
  final int faultsMade;
  final int appMessagesMade;
  final int earlyTimers;
  final int timeouts;
  final int busySteps;

  /** The slot that {@link ClientMoves} keeps for lone requests. */
  final int loneRequests;

  final boolean tracksLoneRequests;
  final boolean takesAllPermits;

  /** The slot that {@link ClientMoves} keeps for final calls. */
  final int finalCalls;

  /** Whether runs that come to rest are told from others, and end with any final calls. */
  final boolean makesFinalCalls;

  /** Whether some monitor needs every run to come to rest, so that timers go on until it does. */
  final boolean awaitsRest;

  /** The rules of discrete time, if the scope has it. */
  final @Nullable DiscreteTime time;

  final LockRivals rivals;

  // The links and then their pending copies take the first slots, so a slot is an index here.
  private final ChannelInterner[] channels;
  private final List<Supplier<SlotWidth>> widths = new ArrayList<>();

  /** The schema of a search. The model is that of {@link Tracked#LINEARIZATIONS}. */
  public StateSchema(
      ExplorationScope scope,
      TransitionCache transitions,
      Set<Tracked> tracked,
      @Nullable Model<?, ?> model,
      List<ObservedMonitor> folds) {
    this.scope = scope;
    this.transitions = transitions;
    rivals = new LockRivals(this);
    nodes = scope.bounds().count(Bound.PROCESSES);
    restarts = scope.has(FaultKind.RESTART);
    maxBusySteps = tracked.contains(Tracked.BUSY_STEPS) ? 10 * nodes * nodes : 0;
    channels = new ChannelInterner[2 * nodes * nodes];
    Arrays.setAll(channels, any -> new ChannelInterner());
    internedSlots(channels.length, slot -> channels[slot].contents);
    localStates = internedSlots(nodes, transitions::statesOf);

    Bounds bounds = scope.bounds();
    int requests = bounds.count(Bound.REQUESTS);
    requestsMade = boundedSlots(nodes, requests == Traits.UNBOUNDED ? 0 : requests);
    faultsMade = boundedSlots(1, scope.countsFaults() ? bounds.count(Bound.FAULTS) : 0);
    appMessagesMade = boundedSlots(1, bounds.count(Bound.APP_MESSAGES));
    earlyTimers =
        boundedSlots(1, bounds.has(Bound.EARLY_TIMERS) ? bounds.count(Bound.EARLY_TIMERS) : 0);
    tracksLoneRequests = tracked.contains(Tracked.LONE_REQUESTS);
    takesAllPermits = tracked.contains(Tracked.PERMITS);
    maxTimeouts =
        bounds.has(Bound.TIMEOUTS)
            ? bounds.count(Bound.TIMEOUTS)
            : tracksLoneRequests ? LONE_TIMEOUTS : 0;
    timeouts = boundedSlots(1, maxTimeouts);
    busySteps = boundedSlots(1, maxBusySteps);
    loneRequests = boundedSlots(1, tracksLoneRequests ? ClientMoves.loneRequestValues(nodes) : 0);
    awaitsRest = folds.stream().anyMatch(fold -> fold.needsRest(scope));
    makesFinalCalls = awaitsRest || (scope.hasFinalCalls() && !tracksLoneRequests);
    finalCalls = boundedSlots(1, makesFinalCalls ? ClientMoves.finalCallValues(nodes) : 0);
    time = scope.isTimed() ? new DiscreteTime(this) : null;

    List<PropertyMonitor> chosen = new ArrayList<>();
    if (tracked.contains(Tracked.REQUESTS)) {
      chosen.add(new RequestOrderMonitor(this, tracked.contains(Tracked.GRANTS)));
    } else if (tracked.contains(Tracked.RELEASES)) {
      chosen.add(new ReleaseMonitor(this));
    }
    if (tracked.contains(Tracked.NUMBERS)) {
      chosen.add(new IssuedNumberMonitor(this));
    }
    if (tracked.contains(Tracked.LINEARIZATIONS)) {
      chosen.add(new LinearizabilityMonitor(this, requireNonNull(model)));
    }
    folds.forEach(fold -> chosen.add(new FoldMonitor(this, fold)));
    if (!scope.sought().isEmpty()) {
      chosen.add(new InvariantMonitor(scope.sought()));
    }
    monitors = chosen.toArray(PropertyMonitor[]::new);
  }

  /** Reserves slots for the ids of interned values, which may grow, and returns the first. */
  int internedSlots(int count, IntFunction<ConcurrentInterner<?, ?>> interners) {
    for (int i = 0; i < count; i++) {
      ConcurrentInterner<?, ?> interner = interners.apply(i);
      widths.add(() -> SlotWidth.upTo(interner.size() - 1, true));
    }
    return widths.size() - count;
  }

  /** Reserves slots with as many bits as {@code largest} has, and returns the first. */
  int boundedSlots(int count, int largest) {
    widths.addAll(Collections.nCopies(count, () -> SlotWidth.upTo(largest, false)));
    return widths.size() - count;
  }

  /** The slot of the messages on a link. */
  int link(int from, int to) {
    return to * nodes + from;
  }

  /** The slot of the copies that may still arrive on a link. */
  int copiesOf(int link) {
    return link + nodes * nodes;
  }

  /** The messages that an id in a link's slot, or in that of its copies, stands for. */
  ChannelContents channel(int slot, int id) {
    return channels[slot].contents.get(id);
  }

  /** Takes these marks off all messages that are on their way in the draft. */
  void unmarkMessages(int marks, SuccessorBuffer draft) {
    for (int link = 0; link < nodes * nodes; link++) {
      int id = draft.get(link);
      if (id != 0) {
        draft.set(link, channel(link, id).withoutMarks(marks).id);
      }
    }
  }

  /** A layout with room for every value that has been interned so far. */
  public BitLayout layout() {
    return new BitLayout(widths.stream().map(Supplier::get).toList());
  }

  /** How many states of single processes there are so far. */
  public long localStates() {
    return transitions.localStates();
  }

  /** An estimate of the memory that the interned values take. */
  public long bytes() {
    return transitions.bytes()
        + (time == null ? 0 : time.bytes())
        + Arrays.stream(monitors).mapToLong(PropertyMonitor::bytes).sum()
        + Arrays.stream(channels).mapToLong(ChannelInterner::bytes).sum();
  }
}
