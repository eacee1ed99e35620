package dev.beforehand.histories;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Weighs a history's evidence of real-time order: its indexes, its times and its file order. */
final class OrderSelection {
  private static final RealTimeOrder BY_FILE =
      new RealTimeOrder(RealTimeOrder.Source.FILE_ORDER, event -> event, "by file order");
  private static final Pattern NAME_OF_A_TIME =
      Pattern.compile(
          "(?i).*(time|stamp|date|nano|milli|micro|epoch|instant).*|t|ts|at|when|ms|us|ns|seq\\w*|.*_(at|ts)");

  private final History history;
  private final OrderColumn indexes;
  private final OrderColumn times;
  private final boolean indexRepeats;
  private final boolean timeStandsStill;

  OrderSelection(History history) {
    this.history = history;
    indexes = new OrderColumn(history, RealTimeOrder.Source.INDEX);
    times = new OrderColumn(history, RealTimeOrder.Source.TIME);
    indexRepeats = !history.isFromRuntime() && indexes.repeats();
    timeStandsStill = !history.isFromRuntime() && times.isConstant();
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
    if (!timeStandsStill) {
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
      }
    }
    if (times.equals(own) && times.isCoarse()) {
      others.add(times.withoutTies(order, false));
      if (isGroupedByProcess()) {
        others.add(times.withoutTies(order, true));
      }
    }
    return others;
  }

  String whyNone() {
    RealTimeOrder.Source named = history.options().order();
    return named != null
        ? "--order names \"" + named.option() + "\", which operations lack"
        : whyNotFileOrder() + "; if the lines are in real-time order, give --order file";
  }

  private @Nullable String whyNotFileOrder() {
    if (!history.isOneLog()) {
      return "it comes from several logs";
    }
    if (indexRepeats) {
      return "its \"index\" repeats";
    }
    if (timeStandsStill) {
      return "its times are all equal";
    }
    if (!indexes.isAscending() || !times.isAscending()) {
      return "only some operations have a time or an index, and those are not in file order";
    }
    if (isGroupedByProcess() && Stream.of(indexes, times).anyMatch(OrderColumn::hasUnboundedGap)) {
      return "only some operations have a time or an index, and each process's lines stand together";
    }
    String field = fieldAgainstFileOrder();
    if (field != null) {
      return "its field \""
          + field
          + "\" is not in file order, and only \"time\" is read as a time";
    }
    return history.hasMessages() && indexes.bounds().isEmpty()
        ? "a file with messages may be in any order"
        : null;
  }

  /**
   * A field that Beforehand does not read, but that looks like a time and disagrees with the file.
   */
  private @Nullable String fieldAgainstFileOrder() {
    if (!times.isEmpty()) {
      return null;
    }
    Map<String, FieldTrend> trends = new LinkedHashMap<>();
    // Each process may have a name of its own for the time.
    FieldTrend anyTime = new FieldTrend("time");
    for (int event = 0; event < history.size(); event++) {
      if (history.type(event).isOperation() && !history.extra(event).isEmpty()) {
        int process = history.process(event);
        Map<String, Object> fields = new LinkedHashMap<>();
        flatten("", history.extra(event), fields);
        fields.forEach(
            (name, value) -> trends.computeIfAbsent(name, FieldTrend::new).add(process, value));
        fields.entrySet().stream()
            .filter(field -> requireNonNull(trends.get(field.getKey())).namedLikeATime)
            .findFirst()
            .ifPresent(field -> anyTime.add(process, field.getValue()));
      }
    }
    // Where each process's lines stand together, any field that rises within them is evidence.
    boolean grouped = !trends.isEmpty() && isGroupedByProcess();
    return trends.entrySet().stream()
        .filter(
            field ->
                field.getValue().risesOnlyWithinProcesses()
                    ? grouped || field.getValue().namedLikeATime
                    : field.getValue().namedLikeATime && anyTime.risesOnlyWithinProcesses())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  private static void flatten(String prefix, Map<?, ?> fields, Map<String, Object> flat) {
    fields.forEach(
        (name, value) -> {
          if (value instanceof Map<?, ?> inner) {
            flatten(prefix + name + ".", inner, flat);
          } else if (value != null) {
            flat.put(prefix + name, value);
          }
        });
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

  /** How the values of one field move, along the file and along each process. */
  private static final class FieldTrend {
    private final boolean namedLikeATime;
    private final Map<Integer, Object> lastOfProcess = new HashMap<>();
    private @Nullable Object last;
    private boolean fallsInFile;
    private boolean risesInProcess;
    private boolean fallsInProcess;

    FieldTrend(String name) {
      namedLikeATime = NAME_OF_A_TIME.matcher(name.substring(name.lastIndexOf('.') + 1)).matches();
    }

    void add(int process, Object value) {
      if (value instanceof Number
          || (value instanceof String text
              && !text.isEmpty()
              && (namedLikeATime || Character.isDigit(text.charAt(0))))) {
        Object own = lastOfProcess.put(process, value);
        fallsInFile |= last != null && compare(last, value) > 0;
        risesInProcess |= own != null && compare(own, value) < 0;
        fallsInProcess |= own != null && compare(own, value) > 0;
        last = value;
      }
    }

    boolean risesOnlyWithinProcesses() {
      return fallsInFile && risesInProcess && !fallsInProcess;
    }

    private static int compare(Object a, Object b) {
      if (a instanceof Long x && b instanceof Long y) {
        return Long.compare(x, y);
      }
      return a instanceof Number x && b instanceof Number y
          ? Double.compare(x.doubleValue(), y.doubleValue())
          : a.toString().compareTo(b.toString());
    }
  }
}
