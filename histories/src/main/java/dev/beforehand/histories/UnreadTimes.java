package dev.beforehand.histories;

import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TimeParser;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a field that Beforehand does not read, but that is a time and speaks against file order.
 */
final class UnreadTimes {
  private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");

  private UnreadTimes() {}

  /**
   * The name of such a field, or null.
   *
   * @param grouped whether each process's lines stand together, as in logs that were concatenated
   */
  static @Nullable String againstFileOrder(History history, boolean grouped) {
    Map<String, FieldTrend> trends = new LinkedHashMap<>();
    // Each process may have a name of its own for the time.
    FieldTrend anyTime = new FieldTrend("time");
    for (int event = 0; event < history.size(); event++) {
      if (!history.type(event).isOperation() || history.isImplied(event)) {
        continue;
      }
      int process = history.process(event);
      // In a log without calls, a grant begins what the next line ends.
      boolean call =
          history.type(event) == EventType.INVOKE || (event > 0 && history.isImplied(event - 1));
      Object time = history.time(event) == History.ABSENT ? null : history.time(event);
      for (Map.Entry<String, Object> field : PlainValues.leaves(history.extra(event)).entrySet()) {
        FieldTrend trend = trends.computeIfAbsent(field.getKey(), FieldTrend::new);
        trend.add(process, call, field.getValue());
        time = time == null && trend.isTime ? field.getValue() : time;
      }
      if (time != null) {
        anyTime.add(process, call, time);
      }
    }
    return trends.entrySet().stream()
        .filter(field -> field.getValue().isAgainstFileOrder(grouped, anyTime))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  /** How the values of one field move, along the file and along each process. */
  private static final class FieldTrend {
    private record Reading(int process, boolean call, Object value) {}

    private final TimeParser timeParser = new TimeParser();
    // By a logging convention, or since a value is a date.
    private boolean isTime;
    private final Map<Integer, Reading> lastOfProcess = new HashMap<>();
    private @Nullable Reading last;
    private boolean fallsInFile;
    private boolean risesInProcess;
    private boolean fallsInProcess;
    private boolean risesDuringCall;
    private boolean jumpsInProcess;
    private boolean stoodStill;
    private boolean tried;
    private boolean standsStillAcrossProcesses;

    FieldTrend(String name) {
      isTime =
          LogConventions.TIME.has(name)
              || LogConventions.TIME.has(name.substring(name.lastIndexOf('.') + 1));
    }

    void add(int process, boolean call, Object field) {
      Object value = comparable(field);
      if (value == null) {
        return;
      }
      Reading now = new Reading(process, call, value);
      Reading own = lastOfProcess.put(process, now);
      int step = own == null ? 0 : compare(value, own.value);
      risesInProcess |= step > 0;
      fallsInProcess |= step < 0;
      if (own != null && step > 0) {
        risesDuringCall |= own.call;
        jumpsInProcess |= !(own.value instanceof Long count && value.equals(count + 1));
      }
      if (last != null) {
        int stepInFile = compare(value, last.value);
        fallsInFile |= stepInFile < 0;
        standsStillAcrossProcesses |= stoodStill && stepInFile == 0 && last.process != process;
      }
      stoodStill = own != null && step == 0;
      last = now;
    }

    boolean isAgainstFileOrder(boolean grouped, FieldTrend anyTime) {
      if (risesOnlyWithinProcesses()) {
        // Whatever its name, a field that advances during calls and counts no lines is a clock.
        return grouped || isTime || (risesDuringCall && jumpsInProcess);
      }
      return isTime
          && (anyTime.risesOnlyWithinProcesses()
              || (grouped && !fallsInProcess && (fallsInFile || standsStillAcrossProcesses)));
    }

    private boolean risesOnlyWithinProcesses() {
      return fallsInFile && risesInProcess && !fallsInProcess;
    }

    /** A number for a text that spells a number or an instant, and null for what is no time. */
    private @Nullable Object comparable(Object field) {
      if (!(field instanceof String text)) {
        return field instanceof Number || (field instanceof List && isTime) ? field : null;
      }
      if (DECIMAL.matcher(text).matches()) {
        return new BigDecimal(text);
      }
      // A field whose first value is no date is not tried again, as failing to parse is slow.
      Long nanos = isTime || !tried ? timeParser.nanos(text) : null;
      tried = true;
      isTime |= nanos != null;
      if (nanos != null) {
        return nanos;
      }
      return isTime || (!text.isEmpty() && Character.isDigit(text.charAt(0))) ? text : null;
    }

    private static int compare(@Nullable Object a, @Nullable Object b) {
      if (a instanceof Long x && b instanceof Long y) {
        return Long.compare(x, y);
      }
      if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
        return x.compareTo(y);
      }
      if (a instanceof List<?> x && b instanceof List<?> y) {
        int order = 0;
        for (int i = 0; order == 0 && i < Math.min(x.size(), y.size()); i++) {
          order = compare(x.get(i), y.get(i));
        }
        return order;
      }
      return a instanceof Number x && b instanceof Number y
          ? Double.compare(x.doubleValue(), y.doubleValue())
          : String.valueOf(a).compareTo(String.valueOf(b));
    }
  }
}
