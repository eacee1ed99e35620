package dev.beforehand.reports.order;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.leases.LeaseTimeline;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.text.DataText;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts all events of a history in the order in which reports show them: causes before their
 * effects, and otherwise by real time. An event's index in that order is its <i>place</i>.
 */
public final class DisplayOrder {
  public final Analysis analysis;
  public final History history;
  public final List<Operation> operations;
  public final List<LockLog> locks;
  public final Optional<RealTimeOrder> realTime;
  // None if the history has no lock.
  public final @Nullable LeaseTimeline leases;

  // For each event at which links end, those links.
  private final Map<Integer, List<History.CausalLink>> links;
  private final @Nullable Operation[] operationsByEvent;
  private final int[] order;
  private final int[] places;
  // The latest time up to each place. Empty if the history has too few times to draw by.
  private final long[] latestTimes;

  /** The time of the first event, or of a fault that came before it. */
  public final long origin;

  public DisplayOrder(Analysis analysis) {
    this.analysis = analysis;
    history = analysis.history();
    operations = ifWellFormed(analysis::operations, List.of());
    locks = ifWellFormed(analysis::locks, List.of());
    realTime = ifWellFormed(analysis::realTime, Optional.empty());
    leases = locks.isEmpty() ? null : new LeaseTimeline(analysis);
    links = history.links().stream().collect(Collectors.groupingBy(History.CausalLink::to));
    operationsByEvent = new Operation[history.size()];
    for (Operation call : operations) {
      operationsByEvent[call.invoke()] = call;
      if (call.end() != History.NONE && call.outcome() != Operation.Outcome.CRASHED) {
        operationsByEvent[call.end()] = call;
      }
    }
    int size = history.size();
    long timed = IntStream.range(0, size).filter(e -> history.time(e) != History.ABSENT).count();
    boolean hasTimes = timed > size / 2;
    order = new int[size];
    Arrays.setAll(order, analysis.graph()::atRank);
    if (history.hasMessages() && hasTimes) {
      sortBy(history::time);
    } else if (!history.hasMessages()) {
      realTime.ifPresent(time -> sortBy(time::at));
    }
    places = new int[size];
    for (int place = 0; place < size; place++) {
      places[order[place]] = place;
    }
    latestTimes = hasTimes ? runningTimes() : new long[0];
    origin =
        history.faults().stream()
            .map(placed -> placed.fault().time())
            .filter(Objects::nonNull)
            .reduce(timeAt(0), Math::min);
  }

  /** What no judged property needed may be malformed, and must not cost the verdict its report. */
  private static <T> T ifWellFormed(Supplier<T> part, T otherwise) {
    try {
      return part.get();
    } catch (InputException e) {
      return otherwise;
    }
  }

  private void sortBy(IntToLongFunction instant) {
    CausalGraph graph = analysis.graph();
    long[] keys = new long[order.length];
    for (int event : order) {
      int previous = graph.previous(event);
      long key =
          Math.max(
              instant.applyAsLong(event),
              previous == History.NONE ? Long.MIN_VALUE : keys[previous]);
      for (int i = 0; i < graph.causeCount(event); i++) {
        key = Math.max(key, keys[graph.cause(event, i)]);
      }
      keys[event] = key;
    }
    IntArrays.mergeSort(order, (a, b) -> Long.compare(keys[a], keys[b]));
  }

  private long[] runningTimes() {
    long[] times = new long[order.length];
    long first =
        Arrays.stream(order)
            .mapToLong(history::time)
            .filter(time -> time != History.ABSENT)
            .findFirst()
            .orElseThrow();
    for (int place = 0; place < order.length; place++) {
      times[place] = Math.max(place == 0 ? first : times[place - 1], history.time(order[place]));
    }
    return times;
  }

  /** The events right before this one: its process's last, its send, and the starts of links. */
  public IntStream causes(int event) {
    IntStream own = IntStream.of(analysis.graph().previous(event), history.sendOf(event));
    IntStream linked = links.getOrDefault(event, List.of()).stream().mapToInt(link -> link.from());
    return IntStream.concat(own, linked).filter(cause -> cause != History.NONE);
  }

  /** The operation that the event calls or completes. */
  public @Nullable Operation operation(int event) {
    return event == History.NONE ? null : operationsByEvent[event];
  }

  public int size() {
    return order.length;
  }

  public int place(int event) {
    return places[event];
  }

  public int eventAt(int place) {
    return order[place];
  }

  public boolean hasTimes() {
    return latestTimes.length > 0;
  }

  /** When the event happened; for {@link History#NONE}, the end of the history. */
  public AxisPosition position(int event) {
    if (event == History.NONE) {
      return end();
    }
    long time = history.time(event);
    return new AxisPosition(places[event], time == History.ABSENT ? timeAt(places[event]) : time);
  }

  /** The position before all events from this time on. */
  public AxisPosition before(long time) {
    return new AxisPosition(after(time - 1).place(), time);
  }

  /** The position after all events up to this time. */
  AxisPosition after(long time) {
    int low = 0;
    int high = latestTimes.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (latestTimes[middle] <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return new AxisPosition(low - 0.5, time);
  }

  public AxisPosition end() {
    Long stopped = history.ending().time();
    return new AxisPosition(size(), Math.max(timeAt(size() - 1), stopped == null ? 0 : stopped));
  }

  private long timeAt(int place) {
    return hasTimes() ? latestTimes[place] : 0;
  }

  /** Words the history's data, with a simulated clock's readings on the scale of its steps. */
  public DataText data() {
    long start =
        history.header().about().get(StampFields.CLOCK_START) instanceof Long given
            ? given
            : StampFields.USUAL_CLOCK_START_NANOS;
    boolean skewed = history.faults().stream().anyMatch(any -> any.fault().kind().equals("skew"));
    return new DataText(
        reading -> {
          // Any other reading is of a real clock, or stands for never.
          boolean simulated =
              history.isFromRuntime()
                  && reading >= start + origin
                  && reading - start < end().time() + Durations.DAY;
          return simulated
              ? formatElapsed(reading - start) + (skewed ? " by its clock" : "")
              : Durations.format(reading);
        });
  }

  /** The time since the history began, fine enough to tell neighbouring steps apart. */
  public String formatElapsed(long time) {
    long nanos = time - origin;
    return nanos < Durations.SECOND
        ? Durations.format(nanos)
        : String.format(Locale.ROOT, "%.4f s", (double) nanos / Durations.SECOND);
  }
}
