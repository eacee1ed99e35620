package dev.beforehand.harness.explore;

import dev.beforehand.harness.explore.Layout.Need;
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
 * Layout}, and the int fields here are the first slots of their groups. A part that is not used
 * stays 0 and takes no room.
 */
final class Model {
  /** What a sweep keeps beside the system's own state, to judge a property. Each adds states. */
  enum Watch {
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

  final Scope scope;
  final Steps steps;
  final Set<Watch> watches;
  final int nodes;
  final int maxBusySteps;
  final Line.Lines[] lines;
  final Pool<Ledger.Key, Ledger> ledgers = new Pool<>(Ledger::new);

  final int sites;
  final int links;
  final int copies;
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

  private final List<Supplier<Need>> needs = new ArrayList<>();

  Model(Scope scope, Steps steps, Set<Watch> watches) {
    this.scope = scope;
    this.steps = steps;
    this.watches = watches;
    nodes = scope.nodes();
    maxBusySteps = 10 * nodes * nodes;
    Exploration settings = scope.settings();
    int pairs = nodes * nodes;
    Line.Lines[] all = new Line.Lines[2 * pairs];
    Arrays.setAll(all, any -> new Line.Lines());
    lines = all;
    ledgers.intern(Ledger.Key.empty(nodes));
    // The links come first, so that the slot of one is its index in lines.
    links = pooled(pairs, link -> all[link].pool);
    copies = pooled(pairs, link -> all[pairs + link].pool);
    sites = pooled(nodes, steps::sitesOf);
    ledger = pooled(1, any -> ledgers);
    requestsMade = counted(nodes, scope.requests() == Traits.UNBOUNDED ? 0 : scope.requests());
    faultsMade = counted(1, scope.faults().isEmpty() ? 0 : settings.faults);
    appMessagesMade = counted(1, settings.appMessages);
    earlyTimers = counted(1, settings.earlyTimers);
    timeouts = counted(1, settings.timeouts);
    busySteps = counted(1, watches.contains(Watch.BUSY_STEPS) ? maxBusySteps : 0);
    int everyone = watches.contains(Watch.REQUESTS) ? (1 << nodes) - 1 : 0;
    known = counted(nodes, watches.contains(Watch.GRANTS) ? (1 << (2 * nodes)) - 1 : everyone);
    earlier = counted(nodes, everyone);
    overtaken = counted(1, everyone);
    informed = counted(1, watches.contains(Watch.RELEASES) ? (1 << nodes) - 1 : 0);
  }

  private int pooled(int count, IntFunction<Pool<?, ?>> pools) {
    int first = needs.size();
    for (int i = 0; i < count; i++) {
      Pool<?, ?> pool = pools.apply(i);
      needs.add(() -> Need.upTo(pool.size() - 1, true));
    }
    return first;
  }

  private int counted(int count, int largest) {
    needs.addAll(Collections.nCopies(count, () -> Need.upTo(largest, false)));
    return needs.size() - count;
  }

  int link(int from, int to) {
    return links + to * nodes + from;
  }

  /** The slot of the copies that may still arrive on a link. */
  int copiesOf(int link) {
    return link - links + copies;
  }

  /** A layout with room for every part that has been numbered so far. */
  Layout layout() {
    return new Layout(needs.stream().map(Supplier::get).toList());
  }

  /** An estimate of the memory that the numbered parts take. */
  long bytes() {
    long bytes = steps.bytes() + 400L * ledgers.size();
    for (Line.Lines link : lines) {
      bytes += 300L * link.pool.size() + Long.BYTES * link.letters.get();
    }
    return bytes;
  }
}
