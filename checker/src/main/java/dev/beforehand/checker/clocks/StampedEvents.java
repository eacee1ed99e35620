package dev.beforehand.checker.clocks;

import dev.beforehand.checker.VectorClockPass;
import dev.beforehand.histories.History;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * An index of the events that have a stamp. It finds the nearest one on either side of a point in a
 * process, in constant time.
 */
final class StampedEvents {
  // For each process, its stamped events, and for each n how many are among its first n events.
  private final IntArrayList[] stamped;
  private final IntArrayList[] counts;
  private final int[] processes;

  StampedEvents(History history) {
    stamped = new IntArrayList[history.processes().size()];
    counts = new IntArrayList[stamped.length];
    Arrays.setAll(stamped, process -> new IntArrayList());
    Arrays.setAll(counts, process -> IntArrayList.of(0));
    for (int event = 0; event < history.size(); event++) {
      int process = history.process(event);
      if (history.isStamped(event)) {
        stamped[process].add(event);
      }
      counts[process].add(stamped[process].size());
    }
    processes = IntStream.range(0, stamped.length).filter(p -> !stamped[p].isEmpty()).toArray();
    int most = VectorClockPass.MAX_SENDERS;
    if (processes.length > most) {
      int event = firstAfter(processes[most], 0);
      throw history.badInput(event, "more than " + most + " processes have vector stamps");
    }
  }

  /** The processes that have a stamped event. */
  int[] processes() {
    return processes;
  }

  int count() {
    return Arrays.stream(processes).map(process -> stamped[process].size()).sum();
  }

  /** The last stamped one among the process's first {@code events}, or {@link History#NONE}. */
  int lastAmong(int process, int events) {
    int count = counts[process].getInt(events);
    return count == 0 ? History.NONE : stamped[process].getInt(count - 1);
  }

  /** The first stamped one after the process's first {@code events}, or {@link History#NONE}. */
  int firstAfter(int process, int events) {
    int count = counts[process].getInt(events);
    return count == stamped[process].size() ? History.NONE : stamped[process].getInt(count);
  }
}
