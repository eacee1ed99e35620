package dev.beforehand.checker;

import dev.beforehand.histories.History;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One pass over a history, causes first, that works out each event's true vector clock from the
 * messages and shows it to a visitor. It keeps a vector only while a message that carries it is in
 * flight.
 */
public final class VectorClockPass {
  /** Time and memory grow with the square of this. Processes that send nothing do not count. */
  public static final int MAX_SENDERS = 10_000;

  /** Sees each event with its row: how many events of each other sender happened before it. */
  public interface VectorVisitor {
    /** The row never changes and may be kept. Its entry for the event's own process is stale. */
    void visit(int event, VectorRow row);
  }

  private final CausalGraph graph;
  private final History history;
  // Rows have a column only for the processes that others hear from.
  private final int[] columns;
  private int senders;

  public VectorClockPass(CausalGraph graph) {
    this.graph = graph;
    this.history = graph.history;
    columns = new int[history.processes().size()];
    Arrays.fill(columns, -1);
    graph.causes.eachItem(
        from -> {
          int process = history.process(from);
          if (columns[process] < 0) {
            if (senders == MAX_SENDERS) {
              throw history.badInput(from, "more than " + MAX_SENDERS + " processes send messages");
            }
            columns[process] = senders++;
          }
        });
  }

  /** The process's column in a row, or -1 if nobody hears from it. */
  public int column(int process) {
    return columns[process];
  }

  public void run(VectorVisitor visitor) {
    int[] receiptsLeft = new int[history.size()];
    graph.causes.eachItem(from -> receiptsLeft[from]++);
    VectorRow nothing = VectorRow.zeros(senders);
    VectorRow[] current = new VectorRow[columns.length];
    Arrays.fill(current, nothing);
    // By slot and not by event, so that the collector has a short array to watch.
    int[] slots = new int[history.size()];
    List<VectorRow> inFlight = new ArrayList<>();
    IntArrayList freeSlots = new IntArrayList();
    for (int rank = 0; rank < history.size(); rank++) {
      int event = graph.atRank(rank);
      int process = history.process(event);
      for (int i = 0; i < graph.causes.count(event); i++) {
        int cause = graph.causes.get(event, i);
        current[process] = merge(current[process], inFlight.get(slots[cause]), cause);
        if (--receiptsLeft[cause] == 0) {
          inFlight.set(slots[cause], nothing);
          freeSlots.push(slots[cause]);
        }
      }
      if (receiptsLeft[event] > 0) {
        if (freeSlots.isEmpty()) {
          freeSlots.push(inFlight.size());
          inFlight.add(nothing);
        }
        slots[event] = freeSlots.popInt();
        inFlight.set(slots[event], current[process]);
      }
      visitor.visit(event, current[process]);
    }
  }

  private VectorRow merge(VectorRow own, VectorRow carried, int cause) {
    int column = columns[history.process(cause)];
    int known = graph.position(cause) + 1;
    return own.get(column) >= known ? own : own.merge(carried, column, known);
  }
}
