package dev.beforehand.explore;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.FirstObservations;
import dev.beforehand.explore.store.StateQueue;
import dev.beforehand.explore.store.VisitedStateSet;
import dev.beforehand.explore.system.ExplorationScope;
import dev.beforehand.explore.system.ExplorationSettings;
import dev.beforehand.explore.system.PackedMove;
import dev.beforehand.explore.system.StateSchema;
import dev.beforehand.explore.system.SuccessorGenerator;
import dev.beforehand.explore.system.TransitionApplier;
import dev.beforehand.faults.run.Move;
import dev.beforehand.histories.util.Durations;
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
final class BreadthFirstSearch {
  /**
   * How far a sweep came.
   *
   * @param depth every run of up to this many steps was tried
   * @param complete whether there are no other states
   * @param limit the limit that stopped it, if one did
   */
  record SearchExtent(long states, int depth, boolean complete, @Nullable String limit) {}

  private static final int BATCH_PAGES = 32;

  // The collector needs room of its own, and may keep a third of the heap for young objects.
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 10 * 6;

  private final StateSchema schema;
  private final ExplorationSettings settings;
  private final ParallelFor workers;
  private final Duration handlerLimit;
  private final FirstObservations observations = new FirstObservations();
  private final SuccessorGenerator[] generators = new SuccessorGenerator[BATCH_PAGES];
  private final long[] prefetched = new long[VisitedStateSet.SHARDS];
  private final StateQueue queue;
  private BitLayout layout;
  private VisitedStateSet seen;
  private int expanded;
  private int levelEnd = 1;
  // That of the states that are being expanded. The root is before the start.
  private int depth = -1;

  BreadthFirstSearch(StateSchema schema, ParallelFor workers, Duration handlerLimit) {
    this.schema = schema;
    this.settings = schema.scope.settings();
    this.workers = workers;
    this.handlerLimit = handlerLimit;
    this.layout = schema.layout();
    this.queue = new StateQueue(layout);
    this.seen = new VisitedStateSet(layout.words);
    Arrays.setAll(generators, any -> new SuccessorGenerator(schema, layout));
  }

  /**
   * Searches until there are no more states, a limit is reached, or the signs seen are enough.
   *
   * @param began when the time began to count, by {@link System#nanoTime}
   */
  SearchExtent run(LongPredicate enough, long began) {
    String limit = null;
    try {
      while (expanded < queue.size() && limit == null && !enough.test(observations.seen())) {
        advance();
        long bytes = seen.bytes() + queue.bytes() + schema.bytes();
        settings.listener().accept(states(), covered(), bytes);
        limit = limit(bytes, began);
      }
    } catch (OutOfMemoryError e) {
      // The size of users' states is only a guess.
      releaseMemory();
      return new SearchExtent(states(), covered(), false, memoryLimit());
    }
    releaseMemory();
    boolean complete = expanded == queue.size();
    return new SearchExtent(states(), covered(), complete, complete ? null : limit);
  }

  /** The signs that were seen, each with the moves of a shortest run that shows it. */
  Map<Long, List<Move>> paths() {
    Map<Long, List<Move>> paths = new HashMap<>();
    for (long rest = observations.seen(); rest != 0; rest &= rest - 1) {
      long observation = Long.lowestOneBit(rest);
      paths.put(
          observation,
          PackedMove.toMoves(queue.movesTo(observations.edgeOf(observation)), schema.transitions));
    }
    return paths;
  }

  /** However the search ended, the heap may be all but full, and the verdicts need some of it. */
  private void releaseMemory() {
    seen.release();
    Arrays.fill(generators, null);
    queue.dropKeysBefore(queue.size());
  }

  private long states() {
    return queue.size() - 1L;
  }

  private int covered() {
    return Math.max(0, depth - 1);
  }

  private @Nullable String limit(long bytes, long began) {
    if (states() > settings.maxStates()) {
      return "the limit of " + ExplorationScope.count(settings.maxStates(), "state");
    }
    if (bytes > MAX_BYTES) {
      return memoryLimit();
    }
    return Duration.ofNanos(System.nanoTime() - began).compareTo(settings.maxTime()) > 0
        ? "the limit of " + Durations.format(settings.maxTime().toNanos())
        : null;
  }

  private static String memoryLimit() {
    return "the limit of memory (a heap of %d MB; -Xmx gives Java more)"
        .formatted(Runtime.getRuntime().maxMemory() >> 20);
  }

  private void advance() {
    int firstPage = expanded / StateQueue.PAGE;
    int end = Math.min(levelEnd, (firstPage + BATCH_PAGES) * StateQueue.PAGE);
    int pages = (end - 1) / StateQueue.PAGE - firstPage + 1;
    AtomicBoolean overflowed = new AtomicBoolean();
    IntConsumer expand =
        page -> {
          int start = (firstPage + page) * StateQueue.PAGE;
          try {
            generators[page].expand(
                queue, Math.max(expanded, start), Math.min(end, start + StateQueue.PAGE));
          } catch (BitLayout.SlotOverflow e) {
            overflowed.set(true);
          }
        };
    if (!workers.forEach(pages, expand, this::isStuck)) {
      return;
    }
    if (overflowed.get()) {
      widen();
      return;
    }
    workers.forEach(VisitedStateSet.SHARDS, shard -> addSuccessors(shard, pages));
    workers.forEach(pages, page -> generators[page].next.retainNew());
    for (int page = 0; page < pages; page++) {
      observations.addAll(generators[page].next.observations);
      generators[page].next.appendTo(queue);
    }
    expanded = end;
    queue.dropKeysBefore(expanded);
    if (expanded == levelEnd) {
      levelEnd = queue.size();
      depth++;
    }
  }

  private void addSuccessors(int shard, int pages) {
    for (int page = 0; page < pages; page++) {
      prefetched[shard] += generators[page].next.addTo(seen, shard);
    }
  }

  private void widen() {
    BitLayout wider = schema.layout();
    seen = seen.convert(layout, wider);
    queue.convert(layout, wider);
    layout = wider;
    Arrays.setAll(generators, any -> new SuccessorGenerator(schema, wider));
  }

  // Counts polls and not time, so that a suspended machine is no stuck handler.
  private boolean isStuck() {
    for (SuccessorGenerator generator : generators) {
      TransitionApplier.RunningHandler call = generator.stepper.call;
      if (call != null && ++call.polls > handlerLimit.dividedBy(ParallelFor.POLL)) {
        observations.record(Observation.HANDLER_FAILS.bit, call.edge);
        return true;
      }
    }
    return false;
  }
}
