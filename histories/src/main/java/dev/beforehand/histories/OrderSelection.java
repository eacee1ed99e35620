package dev.beforehand.histories;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Weighs a history's evidence of real-time order: its indexes, its times and its file order. */
final class OrderSelection {
  private static final RealTimeOrder BY_FILE =
      new RealTimeOrder(RealTimeOrder.Source.FILE_ORDER, event -> event, "by file order");

  private final History history;
  private final OrderColumn indexes;
  private final OrderColumn times;
  private final boolean indexRepeats;
  private final boolean timeStandsStill;
  private final boolean unitsDiffer;
  // Local times in this hour cannot be compared, unless one log has them in their order.
  private final @Nullable LocalDateTime repeatedHour;

  OrderSelection(History history) {
    this.history = history;
    indexes = new OrderColumn(history, RealTimeOrder.Source.INDEX);
    times = new OrderColumn(history, RealTimeOrder.Source.TIME);
    indexRepeats = !history.isFromRuntime() && indexes.repeats();
    timeStandsStill = !history.isFromRuntime() && times.isConstant();
    unitsDiffer = !history.isFromRuntime() && times.mixesUnits();
    boolean inOrder = history.isOneLog() && times.isAscending();
    repeatedHour = history.origin.localTimes() && !inOrder ? times.repeatedHour() : null;
  }

  Optional<RealTimeOrder> best() {
    RealTimeOrder.Source named = history.options().order();
    if (named == null) {
      return Optional.ofNullable(chosen())
          .map(order -> order.withAlternatives(() -> alternatives(order)));
    }
    if (named == RealTimeOrder.Source.FILE_ORDER) {
      return Optional.of(BY_FILE);
    }
    OrderColumn column = named == RealTimeOrder.Source.TIME ? times : indexes;
    if (column.isComplete()) {
      return Optional.of(column.exact());
    }
    List<RealTimeOrder> bounds = column.bounds();
    return bounds.stream()
        .findFirst()
        .map(order -> order.withAlternatives(() -> bounds.subList(1, 2)));
  }

  private @Nullable RealTimeOrder chosen() {
    if (history.isFromJepsen() && !history.isOneLog()) {
      return null;
    }
    if (history.isFromJepsen() && !indexRepeats && fieldAgainstFileOrder() == null) {
      return BY_FILE;
    }
    for (OrderColumn column : usable()) {
      if (column.isComplete()) {
        return column.exact();
      }
    }
    if (whyNotFileOrder() == null) {
      return BY_FILE;
    }
    return usable().stream().flatMap(column -> column.bounds().stream()).findFirst().orElse(null);
  }

  private List<OrderColumn> usable() {
    List<OrderColumn> usable = new ArrayList<>();
    if (history.isOneLog() && !indexRepeats) {
      usable.add(indexes);
    }
    if (!timeStandsStill && !unitsDiffer && repeatedHour == null) {
      usable.add(times);
    }
    return usable;
  }

  private List<RealTimeOrder> alternatives(RealTimeOrder order) {
    List<RealTimeOrder> others = new ArrayList<>();
    boolean byFile = order.source() == RealTimeOrder.Source.FILE_ORDER;
    OrderColumn own = byFile ? null : order.source() == RealTimeOrder.Source.TIME ? times : indexes;
    for (OrderColumn column : usable()) {
      boolean agrees = column.isAscending() && (own == null || own.isAscending());
      // Outside Jepsen's formats, nothing vouches for the place of an event that lacks its time.
      if (column.equals(own)) {
        column.bounds().stream().skip(1).forEach(others::add);
      } else if (!agrees || (byFile && !history.isFromJepsen())) {
        others.addAll(column.bounds());
        if (!column.isAscending()) {
          column.withGapsClosed().ifPresent(others::add);
        }
      }
    }
    if (times.equals(own) && times.isCoarse()) {
      others.add(times.withoutTies(order, false));
      if (isGroupedByProcess()) {
        others.add(times.withoutTies(order, true));
      }
    } else if (times.equals(own) && times.isAscending() && times.hasCrowdedInstant()) {
      others.add(times.withoutTies(order, false));
    }
    return others;
  }

  String whyNone() {
    RealTimeOrder.Source named = history.options().order();
    return named != null
        ? "--order names \"" + named.option() + "\", which operations lack"
        : whyNotFileOrder() + "; " + advice();
  }

  String advice() {
    if (repeatedHour != null) {
      return "log the times with their offset, or give --order time if their zone did not change";
    }
    String field = fieldAgainstFileOrder();
    if (field != null && !history.isFromJepsen()) {
      return "give " + FieldMapping.option("time", field) + " if it is the time on one clock";
    }
    List<String> options = new ArrayList<>();
    if (usable().contains(times) && !times.bounds().isEmpty() && !times.isCoarse()) {
      options.add("--order time if the times are of one clock");
    }
    // An index that follows the lines says no more than they do.
    if (usable().contains(indexes) && !indexes.isEmpty() && !indexes.isAscending()) {
      options.add("--order index if the indexes are right");
    }
    if (field == null && linesMayBeInOrder()) {
      options.add("--order file if the lines are in order");
    }
    options.add(0, "give each operation and crash an exact \"time\" on one clock");
    return String.join(", or ", options);
  }

  /** Whether nothing contradicts file order, or shows that logs were put one after another. */
  private boolean linesMayBeInOrder() {
    return history.isOneLog()
        && times.isAscending()
        && indexes.isAscending()
        && !isGroupedByProcess()
        && IntStream.range(0, history.size()).allMatch(event -> history.sendOf(event) < event);
  }

  private @Nullable String whyNotFileOrder() {
    if (repeatedHour != null) {
      return "its times have no offset, and the hour from %s came twice where daylight saving ended"
          .formatted(repeatedHour);
    }
    if (!history.isOneLog()) {
      return "it comes from several logs";
    }
    if (indexRepeats) {
      return "its \"index\" repeats";
    }
    if (timeStandsStill) {
      return "its times are all equal";
    }
    if (unitsDiffer) {
      return "its times are decades apart, as if in different units or from different clocks";
    }
    if (!indexes.isAscending() || !times.isAscending()) {
      return "only some operations have a time or an index, and those are not in file order";
    }
    if (isGroupedByProcess() && Stream.of(indexes, times).anyMatch(OrderColumn::hasUnboundedGap)) {
      return "only some operations have a time or an index, and each process's lines stand together";
    }
    if (!history.hasMessages() && isGroupedByProcess() && stampsStartAgain()) {
      return "each process's lines stand together and its stamps start again, as in logs that were concatenated";
    }
    String field = fieldAgainstFileOrder();
    if (field != null) {
      return "its field \"" + field + "\" does not bear out the file order";
    }
    return history.hasMessages() && indexes.bounds().isEmpty()
        ? "a file with messages may be in any order"
        : null;
  }

  private @Nullable String fieldAgainstFileOrder() {
    return times.isComplete() || (history.isFromJepsen() && !times.isEmpty())
        ? null
        : UnreadTimes.againstFileOrder(history, isGroupedByProcess());
  }

  /** Whether no two processes' lines mix, and a first stamp of one is below the stamp before it. */
  private boolean stampsStartAgain() {
    long changes =
        IntStream.range(1, history.size())
            .filter(event -> history.process(event) != history.process(event - 1))
            .count();
    if (changes >= history.processes().size()) {
      return false;
    }
    int previous = History.NONE;
    for (int event = 0; event < history.size(); event++) {
      // The stamps of a global clock are judged against the order, so they are no evidence of it.
      if (history.isStamped(event) && !Event.STAMP.equals(history.f(event))) {
        if (previous != History.NONE
            && history.process(event) != history.process(previous)
            && history.isStampedBefore(event, previous)) {
          return true;
        }
        previous = event;
      }
    }
    return false;
  }

  /** Whether each process's operations stand together, as in logs that were concatenated. */
  private boolean isGroupedByProcess() {
    BitSet seen = new BitSet();
    int previous = History.NONE;
    for (int event = 0; event < history.size(); event++) {
      if (history.type(event).isOperation() && history.process(event) != previous) {
        previous = history.process(event);
        if (seen.get(previous)) {
          return false;
        }
        seen.set(previous);
      }
    }
    return seen.cardinality() > 1;
  }
}
