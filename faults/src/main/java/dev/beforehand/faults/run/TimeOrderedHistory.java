package dev.beforehand.faults.run;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Collects timed events and faults in any order, and builds a history of them in order of time.
 * Safe for several threads.
 */
public final class TimeOrderedHistory {
  private record TimedRecord(long time, Consumer<HistoryBuilder> addTo) {}

  private final List<TimedRecord> records = new ArrayList<>();

  public synchronized void add(Event event) {
    records.add(new TimedRecord(requireNonNull(event.time()), history -> history.add(event)));
  }

  /** Adds a fault at its start, and returns a way to correct it once its end is known. */
  public synchronized Consumer<AppliedFault> add(AppliedFault fault) {
    int index = records.size();
    long time = requireNonNull(fault.time());
    records.add(new TimedRecord(time, history -> history.fault(fault)));
    return corrected -> {
      synchronized (this) {
        records.set(index, new TimedRecord(time, history -> history.fault(corrected)));
      }
    };
  }

  /** Records of the same time keep the order in which they were added. */
  public synchronized History build(Header header, Ending ending) {
    HistoryBuilder history = History.builder().header(header).end(ending);
    records.stream()
        .sorted(Comparator.comparingLong(TimedRecord::time))
        .forEachOrdered(record -> record.addTo().accept(history));
    return history.build();
  }
}
