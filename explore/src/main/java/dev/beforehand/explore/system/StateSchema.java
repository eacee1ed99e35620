package dev.beforehand.explore.system;

import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.BitLayout.SlotWidth;
import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * What a state of the whole system consists of, in one sweep. Each part is a slot of the {@link
 * BitLayout}, and the int fields here are the first slots of their groups. A part that is not used
 * stays 0 and takes no room.
 */
public final class StateSchema {
  /** What a sweep keeps beside the system's own state, to judge a property. Each adds states. */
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
    BUSY_STEPS
  }

  public final ExplorationScope scope;
  public final TransitionCache transitions;
  final Set<Tracked> tracked;
  final int nodes;
  final int maxBusySteps;
  public final ChannelContents.ChannelInterner[] channels;
  final ConcurrentInterner<IssuedNumbers.Key, IssuedNumbers> ledgers =
      new ConcurrentInterner<>(IssuedNumbers::new);

  final int localStates;
  public final int links;
  public final int copies;
  final int requestsMade;
  final int faultsMade;
  final int appMessagesMade;
  final int earlyTimers;
  final int timeouts;
  final int busySteps;
  final int known;
  final int earlier;
  final int overtaken;
  final int informed;
  final int ledger;

  private final List<Supplier<SlotWidth>> widths = new ArrayList<>();

  public StateSchema(ExplorationScope scope, TransitionCache transitions, Set<Tracked> tracked) {
    this.scope = scope;
    this.transitions = transitions;
    this.tracked = tracked;
    nodes = scope.nodes();
    maxBusySteps = 10 * nodes * nodes;
    ExplorationSettings settings = scope.settings();
    int pairs = nodes * nodes;
    ChannelContents.ChannelInterner[] all = new ChannelContents.ChannelInterner[2 * pairs];
    Arrays.setAll(all, any -> new ChannelContents.ChannelInterner());
    channels = all;
    ledgers.intern(IssuedNumbers.Key.empty(nodes));
    // The links come first, so that the slot of one is its index in lines.
    links = internedSlots(pairs, link -> all[link].pool);
    copies = internedSlots(pairs, link -> all[pairs + link].pool);
    localStates = internedSlots(nodes, transitions::statesOf);
    ledger = internedSlots(1, any -> ledgers);
    requestsMade = boundedSlots(nodes, scope.requests() == Traits.UNBOUNDED ? 0 : scope.requests());
    faultsMade = boundedSlots(1, scope.faults().isEmpty() ? 0 : settings.faults());
    appMessagesMade = boundedSlots(1, settings.appMessages());
    earlyTimers = boundedSlots(1, settings.earlyTimers());
    timeouts = boundedSlots(1, settings.timeouts());
    busySteps = boundedSlots(1, tracked.contains(Tracked.BUSY_STEPS) ? maxBusySteps : 0);
    int everyone = tracked.contains(Tracked.REQUESTS) ? (1 << nodes) - 1 : 0;
    known =
        boundedSlots(nodes, tracked.contains(Tracked.GRANTS) ? (1 << (2 * nodes)) - 1 : everyone);
    earlier = boundedSlots(nodes, everyone);
    overtaken = boundedSlots(1, everyone);
    informed = boundedSlots(1, tracked.contains(Tracked.RELEASES) ? (1 << nodes) - 1 : 0);
  }

  private int internedSlots(int count, IntFunction<ConcurrentInterner<?, ?>> pools) {
    int first = widths.size();
    for (int i = 0; i < count; i++) {
      ConcurrentInterner<?, ?> pool = pools.apply(i);
      widths.add(() -> SlotWidth.upTo(pool.size() - 1, true));
    }
    return first;
  }

  private int boundedSlots(int count, int largest) {
    widths.addAll(Collections.nCopies(count, () -> SlotWidth.upTo(largest, false)));
    return widths.size() - count;
  }

  int link(int from, int to) {
    return links + to * nodes + from;
  }

  /** The slot of the copies that may still arrive on a link. */
  int copiesOf(int link) {
    return link - links + copies;
  }

  /** A layout with room for every part that has been numbered so far. */
  public BitLayout layout() {
    return new BitLayout(widths.stream().map(Supplier::get).toList());
  }

  /** An estimate of the memory that the numbered parts take. */
  public long bytes() {
    long bytes = transitions.bytes() + 400L * ledgers.size();
    for (ChannelContents.ChannelInterner link : channels) {
      bytes += 300L * link.pool.size() + Long.BYTES * link.entries.get();
    }
    return bytes;
  }
}
