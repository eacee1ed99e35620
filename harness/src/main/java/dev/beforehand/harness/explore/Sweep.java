package dev.beforehand.harness.explore;

import dev.beforehand.faults.Move;
import dev.beforehand.histories.Durations;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One breadth-first search. It takes the states in batches: threads expand them a page each, add
 * the successors to the set a shard each, and sift out the new ones a page each. No step needs a
 * lock, and the states come in the order in which one thread would find them.
 */
final class Sweep {
  /**
   * How far a sweep came.
   *
   * @param depth every run of up to this many steps was tried
   * @param complete whether there are no other states
   * @param limit the limit that stopped it, if one did
   */
  record Reach(long states, int depth, boolean complete, @Nullable String limit) {}

  private static final int BATCH_PAGES = 32;

  private final Model model;
  private final Exploration settings;
  private final Crew crew;
  private final Duration handlerLimit;
  private final Sightings sightings = new Sightings();
  private final Expander[] expanders = new Expander[BATCH_PAGES];
  private final long[] prefetched = new long[StateSet.SHARDS];
  private final Trail trail;
  private Layout layout;
  private StateSet seen;
  private int expanded;
  private int levelEnd = 1;
  // That of the states that are being expanded. The root is before the start.
  private int depth = -1;

  Sweep(Model model, Crew crew, Duration handlerLimit) {
    this.model = model;
    this.settings = model.scope.settings();
    this.crew = crew;
    this.handlerLimit = handlerLimit;
    this.layout = model.layout();
    this.trail = new Trail(layout);
    this.seen = new StateSet(layout.words);
    Arrays.setAll(expanders, any -> new Expander(model, layout));
  }

  /**
   * Searches until there are no more states, a limit is reached, or the signs seen are enough.
   *
   * @param began when the time began to count, by {@link System#nanoTime}
   */
  Reach run(LongPredicate enough, long began) {
    String limit = null;
    try {
      while (expanded < trail.size() && limit == null && !enough.test(sightings.seen())) {
        advance();
        long bytes = seen.bytes() + trail.bytes() + model.bytes();
        settings.listener.accept(new Exploration.Status(states(), covered(), bytes));
        limit = limit(bytes, began);
      }
    } catch (OutOfMemoryError e) {
      // The size of users' states is only a guess.
      makeRoom();
      return new Reach(states(), covered(), false, memoryLimit());
    }
    makeRoom();
    boolean complete = expanded == trail.size();
    return new Reach(states(), covered(), complete, complete ? null : limit);
  }

  /** The signs that were seen, each with the moves of a shortest run that shows it. */
  Map<Long, List<Move>> paths() {
    Map<Long, List<Move>> paths = new HashMap<>();
    for (long rest = sightings.seen(); rest != 0; rest &= rest - 1) {
      long sign = Long.lowestOneBit(rest);
      paths.put(sign, Choice.toMoves(trail.choicesTo(sightings.edgeOf(sign)), model.steps));
    }
    return paths;
  }

  /** However the search ended, the heap may be all but full, and the verdicts need some of it. */
  private void makeRoom() {
    seen.release();
    Arrays.fill(expanders, null);
    trail.dropKeysBefore(trail.size());
  }

  private long states() {
    return trail.size() - 1L;
  }

  private int covered() {
    return Math.max(0, depth - 1);
  }

  private @Nullable String limit(long bytes, long began) {
    if (states() > settings.maxStates) {
      return "the limit of " + Scope.count(settings.maxStates, "state");
    }
    if (bytes > settings.maxBytes) {
      return memoryLimit();
    }
    return Duration.ofNanos(System.nanoTime() - began).compareTo(settings.maxTime) > 0
        ? "the limit of " + Durations.format(settings.maxTime.toNanos())
        : null;
  }

  private static String memoryLimit() {
    return "the limit of memory (a heap of %d MB; -Xmx gives Java more)"
        .formatted(Runtime.getRuntime().maxMemory() >> 20);
  }

  private void advance() {
    int firstPage = expanded / Trail.PAGE;
    int end = Math.min(levelEnd, (firstPage + BATCH_PAGES) * Trail.PAGE);
    int pages = (end - 1) / Trail.PAGE - firstPage + 1;
    AtomicBoolean overflowed = new AtomicBoolean();
    IntConsumer expand =
        page -> {
          int start = (firstPage + page) * Trail.PAGE;
          try {
            expanders[page].expand(
                trail, Math.max(expanded, start), Math.min(end, start + Trail.PAGE));
          } catch (Layout.Overflow e) {
            overflowed.set(true);
          }
        };
    if (!crew.forEach(pages, expand, this::isStuck)) {
      return;
    }
    if (overflowed.get()) {
      widen();
      return;
    }
    crew.forEach(StateSet.SHARDS, shard -> addSuccessors(shard, pages));
    crew.forEach(pages, page -> expanders[page].next.sift());
    for (int page = 0; page < pages; page++) {
      sightings.addAll(expanders[page].next.sightings);
      expanders[page].next.appendTo(trail);
    }
    expanded = end;
    trail.dropKeysBefore(expanded);
    if (expanded == levelEnd) {
      levelEnd = trail.size();
      depth++;
    }
  }

  private void addSuccessors(int shard, int pages) {
    for (int page = 0; page < pages; page++) {
      prefetched[shard] += expanders[page].next.addTo(seen, shard);
    }
  }

  private void widen() {
    Layout wider = model.layout();
    seen = seen.convert(layout, wider);
    trail.convert(layout, wider);
    layout = wider;
    Arrays.setAll(expanders, any -> new Expander(model, wider));
  }

  // Counts polls and not time, so that a suspended machine is no stuck handler.
  private boolean isStuck() {
    for (Expander expander : expanders) {
      Stepper.Call call = expander.stepper.call;
      if (call != null && ++call.polls > handlerLimit.dividedBy(Crew.POLL)) {
        sightings.note(Sign.HANDLER_FAILS.bit, call.edge);
        return true;
      }
    }
    return false;
  }
}
