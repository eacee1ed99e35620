package dev.beforehand.checker.clocks;

import dev.beforehand.checker.AdjacencyLists;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.VectorClockPass;
import dev.beforehand.histories.History;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds the stamped events on either side of a point in a process, in constant time. */
final class StampedEvents {
  private final CausalGraph graph;
  private final AdjacencyLists byProcess;
  // For each event, how many events of its process up to and including it are stamped.
  private final int[] upTo;
  private final int[] processes;

  StampedEvents(CausalGraph graph) {
    this.graph = graph;
    History history = graph.history;
    int[] counts = new int[history.processes().size()];
    upTo = new int[history.size()];
    for (int event = 0; event < history.size(); event++) {
      upTo[event] = counts[history.process(event)] += history.isStamped(event) ? 1 : 0;
    }
    processes = IntStream.range(0, counts.length).filter(process -> counts[process] > 0).toArray();
    if (processes.length > VectorClockPass.MAX_SENDERS) {
      throw history.badInput(
          graph.timelines.get(processes[VectorClockPass.MAX_SENDERS], 0),
          "more than " + VectorClockPass.MAX_SENDERS + " processes have vector stamps");
    }
    byProcess =
        new AdjacencyLists(
            counts.length,
            sink ->
                IntStream.range(0, history.size())
                    .filter(history::isStamped)
                    .forEach(event -> sink.add(history.process(event), event)));
  }

  /** The processes that have a stamped event. */
  int[] processes() {
    return processes;
  }

  int count() {
    return Arrays.stream(processes).map(byProcess::count).sum();
  }

  /** The last stamped one among the process's first {@code events}, or {@link History#NONE}. */
  int lastAmong(int process, int events) {
    int stamped = stampedAmong(process, events);
    return stamped == 0 ? History.NONE : byProcess.get(process, stamped - 1);
  }

  /** The first stamped one after the process's first {@code events}, or {@link History#NONE}. */
  int firstAfter(int process, int events) {
    int stamped = stampedAmong(process, events);
    return stamped == byProcess.count(process) ? History.NONE : byProcess.get(process, stamped);
  }

  private int stampedAmong(int process, int events) {
    return events == 0 ? 0 : upTo[graph.timelines.get(process, events - 1)];
  }
}
