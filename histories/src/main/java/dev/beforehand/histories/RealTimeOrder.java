package dev.beforehand.histories;

import dev.beforehand.histories.storage.LongColumn;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/**
 * The order in real time of a history's operations and crashes, read from their indexes, their
 * times or their places in the file. Events at the same instant are concurrent.
 */
public final class RealTimeOrder {
  /** What the order is read from. */
  public enum Source {
    INDEX,
    TIME,
    FILE_ORDER
  }

  private final Source source;
  private final IntToLongFunction instants;

  private RealTimeOrder(Source source, IntToLongFunction instants) {
    this.source = source;
    this.instants = instants;
  }

  /**
   * The order that the history gives: by {@code index} in a single file, else by {@code time}, else
   * file order for a single file without messages. Logs that were concatenated with their headers
   * count as several files.
   *
   * @throws InputException if that order contradicts the order of one process's own events
   */
  public static Optional<RealTimeOrder> of(History history) {
    boolean oneFile = history.isOneLog();
    RealTimeOrder byFile = new RealTimeOrder(Source.FILE_ORDER, event -> event);
    if (history.isFromJepsen() && oneFile) {
      return Optional.of(byFile);
    }
    LongColumn indexes = history.table.indexes;
    if (oneFile && isComplete(history, indexes, true)) {
      return Optional.of(
          new RealTimeOrder(Source.INDEX, indexes::get).requireProcessOrder(history));
    }
    boolean operationsIndexed = isComplete(history, indexes, false);
    if (oneFile && operationsIndexed && isAscending(history, indexes, 1)) {
      // Only crashes lack an index, and the file is in index order, so it places them too.
      return Optional.of(byFile);
    }
    LongColumn times = history.table.times;
    if (!history.isFromJepsen() && isComplete(history, times, true)) {
      return Optional.of(
          new RealTimeOrder(Source.TIME, history::time).requireProcessOrder(history));
    }
    // Where only a crash lacks a time, the others can still show that the file is out of order.
    boolean contradicted =
        operationsIndexed || (isComplete(history, times, false) && !isAscending(history, times, 0));
    boolean unordered = contradicted || history.hasMessages() || !oneFile;
    return unordered ? Optional.empty() : Optional.of(byFile);
  }

  public Source source() {
    return source;
  }

  /** The instant of an operation or crash, or {@link History#ABSENT} for an event without one. */
  public long at(int event) {
    return instants.applyAsLong(event);
  }

  private static boolean needsInstant(History history, int event, boolean crashesToo) {
    EventType type = history.type(event);
    return type.isOperation() || (crashesToo && type == EventType.CRASH);
  }

  /** Whether every operation, and optionally every crash, has a value in the column. */
  private static boolean isComplete(History history, LongColumn column, boolean crashesToo) {
    for (int event = 0; event < history.size(); event++) {
      if (needsInstant(history, event, crashesToo) && column.get(event) == History.ABSENT) {
        return false;
      }
    }
    return true;
  }

  private static boolean isAscending(History history, LongColumn column, int leastStep) {
    long last = Long.MIN_VALUE;
    for (int event = 0; event < history.size(); event++) {
      if (needsInstant(history, event, false)) {
        if (column.get(event) - leastStep < last) {
          return false;
        }
        last = column.get(event);
      }
    }
    return true;
  }

  private RealTimeOrder requireProcessOrder(History history) {
    int[] previous = new int[history.processes().size()];
    Arrays.fill(previous, History.NONE);
    for (int event = 0; event < history.size(); event++) {
      if (needsInstant(history, event, true)) {
        int before = previous[history.process(event)];
        if (before != History.NONE && at(event) < at(before)) {
          throw history.badInput(
              event,
              "\"%s\" goes backwards within process %s: %d here, after %d at %s"
                  .formatted(
                      source == Source.TIME ? "time" : "index",
                      history.processName(event),
                      at(event),
                      at(before),
                      history.location(before)));
        }
        previous[history.process(event)] = event;
      }
    }
    return this;
  }
}
