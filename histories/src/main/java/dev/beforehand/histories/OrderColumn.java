package dev.beforehand.histories;

import dev.beforehand.histories.storage.LongColumn;
import dev.beforehand.histories.util.TextFormat;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The times or the indexes of a history's operations and crashes, and what order they can give. */
final class OrderColumn {
  // The years 2010 to 2040, in milliseconds since 1970.
  private static final long EARLIEST_DATE_MILLIS = 1_262_304_000_000L;
  private static final long LATEST_DATE_MILLIS = 2_208_988_800_000L;

  private final History history;
  private final RealTimeOrder.Source source;
  private final LongColumn values;
  private int present;
  private int missing;
  private int changes;
  private boolean ascending = true;
  private boolean missingTwiceInARow;
  private @Nullable InputException backwards;

  OrderColumn(History history, RealTimeOrder.Source source) {
    this.history = history;
    this.source = source;
    this.values = source == RealTimeOrder.Source.TIME ? history.table.times : history.table.indexes;
    int[] previous = new int[history.processes().size()];
    Arrays.fill(previous, History.NONE);
    boolean[] lacking = new boolean[previous.length];
    long last = History.ABSENT;
    for (int event = 0; event < history.size(); event++) {
      if (!needsInstant(history, event)) {
        continue;
      }
      int process = history.process(event);
      long value = values.get(event);
      missingTwiceInARow |= lacking[process] && value == History.ABSENT;
      lacking[process] = value == History.ABSENT;
      if (value == History.ABSENT) {
        missing++;
        continue;
      }
      present++;
      changes += value == last ? 0 : 1;
      ascending &= value >= last;
      last = value;
      if (backwards == null
          && previous[process] != History.NONE
          && value < values.get(previous[process])) {
        backwards = goesBackwards(previous[process], event);
      }
      previous[process] = event;
    }
  }

  static boolean needsInstant(History history, int event) {
    EventType type = history.type(event);
    return type.isOperation() || type == EventType.CRASH;
  }

  private IntStream events() {
    return IntStream.range(0, history.size()).filter(event -> needsInstant(history, event));
  }

  private InputException goesBackwards(int before, int event) {
    return history.badInput(
        event,
        "\"%s\" goes backwards within process %s: %d here, after %d at %s; if it has threads, map the process with them, as in --field process=process,thread"
            .formatted(
                source.option(),
                history.processName(event),
                values.get(event),
                values.get(before),
                history.location(before)));
  }

  boolean isEmpty() {
    return present == 0;
  }

  boolean isComplete() {
    return missing == 0;
  }

  /** Whether some values are there, but a process lacks two in a row. */
  boolean hasUnboundedGap() {
    return present > 0 && missingTwiceInARow;
  }

  /** Whether the values that are there agree with file order. */
  boolean isAscending() {
    return ascending;
  }

  /** Whether several processes have values, and all are the same. */
  boolean isConstant() {
    return changes == 1
        && present > 2
        && events().map(history::process).distinct().limit(2).count() > 1;
  }

  /** Whether the largest values are dates close together, and others are a hundredth or less. */
  boolean mixesUnits() {
    long largest = presentValues().max().orElse(0);
    boolean isDate =
        LongStream.of(1, 1_000, 1_000_000)
            .map(perMilli -> largest / perMilli)
            .anyMatch(millis -> millis >= EARLIEST_DATE_MILLIS && millis <= LATEST_DATE_MILLIS);
    return isDate
        && presentValues().anyMatch(value -> value < largest / 100)
        && presentValues()
            .allMatch(value -> value < largest / 100 || value > largest - largest / 1_000);
  }

  /** The start of an hour with several of these local times, which some zone's clocks repeat. */
  @Nullable LocalDateTime repeatedHour() {
    return RepeatedHours.among(
        () ->
            events()
                .filter(event -> !history.isImplied(event))
                .mapToLong(values::get)
                .filter(value -> value != History.ABSENT));
  }

  private LongStream presentValues() {
    return events().mapToLong(values::get).filter(value -> value != History.ABSENT);
  }

  /** Whether two lines have one value. An implied event has that of the line which implies it. */
  boolean repeats() {
    if (ascending && changes == present) {
      return false;
    }
    LongSet seen = new LongOpenHashSet(present);
    return events()
        .filter(event -> values.get(event) != History.ABSENT && !history.isImplied(event))
        .anyMatch(event -> !seen.add(values.get(event)));
  }

  /**
   * The order of a complete column.
   *
   * @throws InputException if it goes backwards within a process
   */
  RealTimeOrder exact() {
    if (backwards != null) {
      throw backwards;
    }
    return new RealTimeOrder(source, values::get, "by " + source.option());
  }

  /**
   * The orders between which the true one lies: one if the column is complete, two if each missing
   * value is bounded by its neighbours in its process, and otherwise none. The first of two makes
   * operations as long and holds as short as they can be, so a violation in it is certain.
   */
  List<RealTimeOrder> bounds() {
    if (isEmpty() || backwards != null || missingTwiceInARow) {
      return List.of();
    }
    return isComplete() ? List.of(exact()) : List.of(bound(true), bound(false));
  }

  private RealTimeOrder bound(boolean lenient) {
    Int2LongMap filled = new Int2LongOpenHashMap();
    filled.defaultReturnValue(History.ABSENT);
    int[] previous = new int[history.processes().size()];
    Arrays.fill(previous, History.NONE);
    IntPredicate early =
        event ->
            lenient
                == (history.type(event) == EventType.INVOKE
                    || history.type(event) == EventType.CRASH);
    events()
        .forEach(
            event -> {
              int before = previous[history.process(event)];
              if (values.get(event) == History.ABSENT) {
                // Half the range is before or after any real value, and leaves room for arithmetic.
                long earliest = before == History.NONE ? Long.MIN_VALUE / 2 : values.get(before);
                filled.put(event, early.test(event) ? earliest : Long.MAX_VALUE / 2);
              } else if (filled.containsKey(before) && !early.test(before)) {
                filled.put(before, values.get(event));
              }
              previous[history.process(event)] = event;
            });
    int first = filled.keySet().intStream().min().orElseThrow();
    return new RealTimeOrder(
        source,
        event -> values.get(event) != History.ABSENT ? values.get(event) : filled.get(event),
        "by %s, with the %s missing (first at %s) at the %s favourable place"
            .formatted(
                source.option(),
                TextFormat.number(missing),
                history.location(first),
                lenient ? "most" : "least"));
  }

  /**
   * One order that fits the values, where too many are missing for {@link #bounds}: an event
   * without one is at the instant before it in its process, or else at its process's first.
   */
  Optional<RealTimeOrder> withGapsClosed() {
    if (!hasUnboundedGap() || backwards != null) {
      return Optional.empty();
    }
    long[] latest = new long[history.processes().size()];
    Arrays.fill(latest, History.ABSENT);
    events()
        .filter(event -> latest[history.process(event)] == History.ABSENT)
        .forEach(event -> latest[history.process(event)] = values.get(event));
    long[] filled = new long[history.size()];
    Arrays.fill(filled, History.ABSENT);
    long largest = presentValues().min().orElseThrow();
    for (int event : events().toArray()) {
      int process = history.process(event);
      if (values.get(event) != History.ABSENT) {
        latest[process] = values.get(event);
        largest = Math.max(largest, latest[process]);
      }
      // A process with no value at all keeps its place in the file.
      filled[event] = latest[process] == History.ABSENT ? largest : latest[process];
    }
    return Optional.of(
        new RealTimeOrder(
            source, event -> filled[event], "by " + source.option() + ", where there is one"));
  }

  /** Whether two processes each have three events or more at one instant of an ascending column. */
  boolean hasCrowdedInstant() {
    long[] previous = new long[history.processes().size()];
    Arrays.fill(previous, History.ABSENT);
    int[] counts = new int[previous.length];
    long crowded = History.ABSENT;
    for (int event = 0; event < history.size(); event++) {
      long value = values.get(event);
      if (value != History.ABSENT && needsInstant(history, event) && !history.isImplied(event)) {
        int process = history.process(event);
        counts[process] = value == previous[process] ? counts[process] + 1 : 1;
        previous[process] = value;
        if (counts[process] == 3) {
          if (value == crowded) {
            return true;
          }
          crowded = value;
        }
      }
    }
    return false;
  }

  /** Whether the clock stood still for most steps, and for two processes at one instant. */
  boolean isCoarse() {
    long[] previous = new long[history.processes().size()];
    Arrays.fill(previous, History.ABSENT);
    Long2IntMap standing = new Long2IntOpenHashMap();
    int balance = 0;
    boolean shared = false;
    for (int event = 0; event < history.size(); event++) {
      long value = values.get(event);
      if (value != History.ABSENT && needsInstant(history, event) && !history.isImplied(event)) {
        int process = history.process(event);
        if (value == previous[process]) {
          balance++;
          shared = shared || standing.getOrDefault(value, process) != process;
          standing.put(value, process);
        } else if (previous[process] != History.ABSENT) {
          balance--;
        }
        previous[process] = value;
      }
    }
    return shared && balance > 0;
  }

  /**
   * This order, with the events of one instant in file order, or with its processes taking turns.
   */
  RealTimeOrder withoutTies(RealTimeOrder order, boolean inTurns) {
    int[] sorted = events().toArray();
    int[] turns = new int[history.size()];
    int[] previous = new int[history.processes().size()];
    Arrays.fill(previous, History.NONE);
    for (int event : sorted) {
      int before = previous[history.process(event)];
      if (inTurns && before != History.NONE && order.at(before) == order.at(event)) {
        turns[event] = turns[before] + 1;
      }
      previous[history.process(event)] = event;
    }
    IntArrays.stableSort(
        sorted,
        (a, b) ->
            order.at(a) == order.at(b)
                ? Integer.compare(turns[a], turns[b])
                : Long.compare(order.at(a), order.at(b)));
    long[] ranks = new long[history.size()];
    Arrays.fill(ranks, History.ABSENT);
    for (int rank = 0; rank < sorted.length; rank++) {
      ranks[sorted[rank]] = rank;
    }
    return new RealTimeOrder(
        source,
        event -> ranks[event],
        inTurns
            ? "by time, with processes taking turns within an instant, as the times are coarse"
            : "by time and then by file order, as the times are coarse");
  }
}
