package dev.beforehand.checker.clocks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.VectorClockPass;
import dev.beforehand.checker.VectorRow;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import it.unimi.dsi.fastutil.ints.Int2IntLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds the events whose vector stamps disagree with causality. Once stamps grow within each
 * process, two events of each process decide for all of it: its last stamped one in an event's past
 * must be smaller, and its first one outside must not be.
 *
 * <p>Comparing whole vectors for each process would take the square of their length. So the past is
 * left to transitivity where it can be, and an event outside is first compared by its own entry.
 */
final class VectorConflicts {
  /** Takes two events in conflict, and whether the earlier happened before the later. */
  interface ConflictSink {
    void add(int earlier, int later, boolean ordered);
  }

  private static final int[] NO_EVENTS = {};

  private final History history;
  private final CausalGraph graph;
  private final StampedEvents stamped;
  private final VectorClockPass pass;
  private final Map<String, Integer> processIds = new HashMap<>();
  // For each event, its stamp's entry for its own process.
  private final long[] ownEntries;
  // For each event, the latest stamped events among itself and its past, if it is not one itself.
  private final int[][] latestStamped;
  // For each stamped event, one in its past whose stamp is not smaller, if there is one.
  private final int[] conflicts;
  private int found;

  VectorConflicts(History history, CausalGraph graph) {
    this.history = history;
    this.graph = graph;
    stamped = new StampedEvents(history);
    pass = new VectorClockPass(graph);
    history.processes().forEach(name -> processIds.put(name, processIds.size()));
    ownEntries = new long[history.size()];
    Arrays.setAll(
        ownEntries,
        event ->
            history.stamp(event) instanceof Stamp.Vector vector
                ? vector.get(history.processName(event))
                : 0);
    latestStamped = new int[history.size()][];
    conflicts = new int[history.size()];
    Arrays.fill(conflicts, History.NONE);
  }

  /**
   * Gives one conflict of each event that has any, and tells whether there were stamps to compare.
   */
  boolean find(ConflictSink sink) {
    pass.run(
        (event, row) -> {
          int[] before = stampedBefore(event);
          if (history.isStamped(event)) {
            check(event, row, before, sink);
          } else {
            latestStamped[event] = before;
          }
        });
    return stamped.count() > 1;
  }

  private void check(int event, VectorRow row, int[] before, ConflictSink sink) {
    boolean pastIsSmaller = true;
    for (int earlier : before) {
      int suspect = history.isStampedBefore(earlier, event) ? conflicts[earlier] : earlier;
      pastIsSmaller &= suspect == History.NONE;
      if (suspect != History.NONE && !history.isStampedBefore(suspect, event)) {
        conflicts[event] = suspect;
      }
    }
    if (conflicts[event] != History.NONE && found >= Finding.MAX_SHOWN) {
      // It is only counted, so any witness will do.
      sink.add(conflicts[event], event, true);
      return;
    }
    long[] entries = entries(event);
    int falselyBefore = History.NONE;
    for (int process : stamped.processes()) {
      int column = pass.column(process);
      boolean own = process == history.process(event);
      int known = own ? graph.position(event) : column < 0 ? 0 : row.get(column);
      int inside = pastIsSmaller ? History.NONE : stamped.lastAmong(process, known);
      if (inside != History.NONE && !history.isStampedBefore(inside, event)) {
        conflicts[event] = inside;
        found++;
        sink.add(inside, event, true);
        return;
      }
      int outside =
          own || falselyBefore != History.NONE ? History.NONE : stamped.firstAfter(process, known);
      if (outside != History.NONE
          && ownEntries[outside] <= entries[process]
          && history.isStampedBefore(outside, event)) {
        falselyBefore = outside;
      }
    }
    if (falselyBefore != History.NONE) {
      found++;
      sink.add(falselyBefore, event, false);
    }
  }

  /** The event's stamp, by process. */
  private long[] entries(int event) {
    Stamp.Vector vector = (Stamp.Vector) requireNonNull(history.stamp(event));
    long[] counts = vector.counts();
    long[] entries = new long[processIds.size()];
    for (int i = 0; i < counts.length; i++) {
      Integer process = processIds.get(vector.processes().get(i));
      if (process != null) {
        entries[process] = counts[i];
      }
    }
    return entries;
  }

  /** Stamped events of the event's past, from which or through which all the others lead to it. */
  private int[] stampedBefore(int event) {
    int[] before = latest(graph.previous(event));
    if (graph.causeCount(event) == 0) {
      return before;
    }
    Int2IntMap byProcess = new Int2IntLinkedOpenHashMap(4);
    for (int i = -1; i < graph.causeCount(event); i++) {
      for (int earlier : i < 0 ? before : latest(graph.cause(event, i))) {
        byProcess.mergeInt(history.process(earlier), earlier, Math::max);
      }
    }
    return byProcess.values().toIntArray();
  }

  private int[] latest(int event) {
    return event == History.NONE
        ? NO_EVENTS
        : history.isStamped(event) ? new int[] {event} : latestStamped[event];
  }
}
