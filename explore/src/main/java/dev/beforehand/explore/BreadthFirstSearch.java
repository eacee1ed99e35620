package dev.beforehand.explore;

import static dev.beforehand.histories.util.TextFormat.count;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.FirstObservations;
import dev.beforehand.explore.store.StateQueue;
import dev.beforehand.explore.store.VisitedStateSet;
import dev.beforehand.explore.system.ExploredRun;
import dev.beforehand.explore.system.StateSchema;
import dev.beforehand.explore.system.SuccessorGenerator;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One parallel breadth-first search of the system's states. It takes them in batches, each in three
 * phases: threads expand one page of the queue each, add the successors to one shard of the visited
 * set each, and drop the old ones from one page each. No phase needs a lock, and the states come in
 * the order in which one thread would find them.
 */
final class BreadthFirstSearch {
  /**
   * How far a search came.
   *
   * @param depth every run of up to this many steps was tried
   * @param complete whether there are no other states
   * @param limit how a limit stopped it, if one did, as in "reached the limit of 10 s"
   */
  record SearchExtent(long states, int depth, boolean complete, @Nullable String limit) {}

  private static final int BATCH_PAGES = 32;

  // A new state of one process costs calls of the protocol, which take as long as this many states
  // of the system.
  private static final int LOCAL_STATE_COST = 20;

  // The collector needs room of its own, and may keep a third of the heap for young objects.
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 10 * 6;

  private final StateSchema schema;
  private final ExplorationSettings settings;
  private final ParallelFor workers;
  private final Duration handlerLimit;
  private final FirstObservations observations = new FirstObservations();
  private final SuccessorGenerator[] generators = new SuccessorGenerator[BATCH_PAGES];
  private final long[] prefetched = new long[VisitedStateSet.SHARDS];
  private final GrowthForecast forecast = new GrowthForecast();
  private final StateQueue queue;
  private final long began;
  private final long localStatesBefore;
  private BitLayout layout;
  private VisitedStateSet seen;
  private int expanded;
  private int levelEnd = 1;
  // The depth of the states that are being expanded. The root comes before the initial state.
  private int depth = -1;

  BreadthFirstSearch(StateSchema schema, ExplorationContext context) {
    this.schema = schema;
    this.settings = context.settings();
    this.began = context.began();
    this.localStatesBefore = schema.localStates();
    this.workers = context.workers();
    this.handlerLimit = context.handlerLimit();
    this.layout = schema.layout();
    this.queue = new StateQueue(layout);
    this.seen = new VisitedStateSet(layout.words);
    Arrays.setAll(generators, any -> new SuccessorGenerator(schema, layout));
  }

  /**
   * Searches until there are no more states, a limit is reached, or the mask of observations is
   * enough.
   *
   * @param budget the greatest {@link #cost}
   * @param mustFinish whether to stop as soon as it seems that it would not finish
   */
  SearchExtent run(LongPredicate enough, long budget, boolean mustFinish) {
    String limit = null;
    try {
      while (expanded < queue.size() && limit == null && !enough.test(observations.seen())) {
        advance();
        long bytes = seen.bytes() + queue.bytes() + schema.bytes();
        settings.listener().accept(states(), covered(), bytes);
        limit = limit(bytes, budget);
        limit = limit != null ? "reached " + limit : mustFinish ? limitAhead(bytes, budget) : null;
      }
    } catch (OutOfMemoryError e) {
      // The size of users' states is only a guess.
      releaseMemory();
      return new SearchExtent(states(), covered(), false, "reached " + memoryLimit());
    }
    releaseMemory();
    boolean complete = expanded == queue.size();
    return new SearchExtent(states(), covered(), complete, complete ? null : limit);
  }

  /** The mask of the observations that were made. */
  long observed() {
    return observations.seen();
  }

  /** A shortest run that shows an observation, given by its bit. */
  ExploredRun runTo(long observation) {
    return ExploredRun.of(queue.movesTo(observations.edgeOf(observation)), schema);
  }

  /** The work so far, in states. It is the same on any machine. */
  long cost() {
    return states() + LOCAL_STATE_COST * (schema.localStates() - localStatesBefore);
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

  private @Nullable String limit(long bytes, long budget) {
    if (states() > settings.maxStates()) {
      return "the limit of " + count(settings.maxStates(), "state");
    }
    if (cost() > budget) {
      return "the end of its budget";
    }
    if (bytes > MAX_BYTES) {
      return memoryLimit();
    }
    return Duration.ofNanos(System.nanoTime() - began).compareTo(settings.maxTime()) > 0
        ? "the limit of " + Durations.format(settings.maxTime().toNanos())
        : null;
  }

  private @Nullable String limitAhead(long bytes, long budget) {
    double total = forecast.total();
    if (total > budget) {
      return "was about to outgrow its budget";
    }
    // Tables grow in jumps and the states of single processes come early, so the memory so far is
    // only a rough guide.
    return bytes * total / Math.max(1, cost()) > 5.0 * MAX_BYTES
        ? "was about to outgrow " + memoryLimit()
        : null;
  }

  private static String memoryLimit() {
    return "the limit of memory (a heap of %d MB; -Xmx gives Java more)"
        .formatted(Runtime.getRuntime().maxMemory() >> 20);
  }

  /**
   * Expands one batch. If an id outgrows its slot, it widens the layout, and the batch is redone.
   */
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
    workers.forEach(pages, page -> generators[page].successors.retainNew());
    for (int page = 0; page < pages; page++) {
      observations.addAll(generators[page].successors.observations);
      generators[page].successors.appendTo(queue);
    }
    expanded = end;
    queue.dropKeysBefore(expanded);
    if (expanded == levelEnd) {
      levelEnd = queue.size();
      depth++;
      forecast.onLevel(cost());
    }
  }

  private void addSuccessors(int shard, int pages) {
    for (int page = 0; page < pages; page++) {
      prefetched[shard] += generators[page].successors.addTo(seen, shard);
    }
  }

  private void widen() {
    BitLayout wider = schema.layout();
    seen = seen.convert(layout, wider);
    queue.convert(layout, wider);
    layout = wider;
    Arrays.setAll(generators, any -> new SuccessorGenerator(schema, wider));
  }

  private boolean isStuck() {
    for (SuccessorGenerator generator : generators) {
      Optional<Long> edge = generator.abandonIfStuck(handlerLimit);
      if (edge.isPresent()) {
        observations.record(Observation.HANDLER_FAILS.bit, edge.get());
        return true;
      }
    }
    return false;
  }
}
