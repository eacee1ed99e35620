package dev.beforehand.reports.order;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.text.Wording;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A recorded fault, with the positions in the history at which it began and healed.
 *
 * @param until when it healed, or the end of the history; none for a fault of one instant
 */
public record FaultSpan(AppliedFault fault, AxisPosition from, @Nullable AxisPosition until) {
  // How far from a fault's record the events that it touched are sought.
  private static final int MAX_DISTANCE = 20_000;

  /** All faults, in the order of their beginnings. */
  public static List<FaultSpan> of(DisplayOrder order) {
    return order.history.faults().stream()
        .map(placed -> new FaultSpan(placed.fault(), from(order, placed), until(order, placed)))
        .sorted(Comparator.comparing(FaultSpan::from))
        .toList();
  }

  private static AxisPosition from(DisplayOrder order, History.PlacedFault placed) {
    Long time = placed.fault().time();
    AxisPosition recorded = recorded(order, placed.position());
    if (time == null || !order.hasTimes()) {
      return recorded;
    }
    // Where events have the same time as the fault, only the file says which came first.
    return time == recorded.time() ? recorded : order.after(time);
  }

  private static @Nullable AxisPosition until(DisplayOrder order, History.PlacedFault placed) {
    Long time = placed.fault().until();
    if (time != null && order.hasTimes()) {
      AxisPosition from = from(order, placed);
      return new AxisPosition(Math.max(from.place(), order.before(time).place()), time);
    }
    return placed.healed() == History.NONE ? null : recorded(order, placed.healed());
  }

  /** The position of a record that stands after this many events. */
  private static AxisPosition recorded(DisplayOrder order, int position) {
    AxisPosition next = order.position(position < order.size() ? position : History.NONE);
    return new AxisPosition(next.place() - 0.5, next.time());
  }

  /** The events that show the fault: those of its message, or else its target's around its ends. */
  public List<Integer> events(DisplayOrder order) {
    History history = order.history;
    int start = (int) Math.ceil(from.place());
    IntPredicate affected =
        event -> fault.targets().isEmpty() || affects(history.processName(event));
    String message = fault.message();
    if (message != null) {
      return between(order, start - MAX_DISTANCE, start + 1)
          .filter(event -> history.type(event) == EventType.SEND || affected.test(event))
          .filter(event -> message.equals(history.event(event).message()))
          .boxed()
          .toList();
    }
    return IntStream.of(start, (int) Math.ceil(end().place()))
        .flatMap(place -> between(order, place, place + MAX_DISTANCE).filter(affected).limit(1))
        .boxed()
        .toList();
  }

  private static IntStream between(DisplayOrder order, int from, int to) {
    return IntStream.range(Math.max(0, from), Math.min(order.size(), to)).map(order::eventAt);
  }

  public boolean affects(String process) {
    return fault.targets().contains(process);
  }

  public AxisPosition end() {
    return until == null ? from : until;
  }

  /** Whether events already show it, so that it needs no step or band of its own. */
  public boolean isShownByEvents(History history) {
    boolean stops = fault.isCrashOrRestart();
    return history.hasMessages()
        && (fault.message() != null
            || (stops && !Collections.disjoint(fault.targets(), history.processes())));
  }

  /** What happened, as a clause. */
  public String clause() {
    if (!fault.detail().isBlank() && !fault.detail().equals(fault.kind())) {
      return Wording.clip(fault.detail(), 240);
    }
    String targets = Wording.list(fault.targets().stream().map(Wording::process).toList());
    return (Wording.name(fault.kind()) + " struck " + targets).strip();
  }
}
