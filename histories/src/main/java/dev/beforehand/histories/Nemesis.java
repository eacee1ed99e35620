package dev.beforehand.histories;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of Jepsen's nemesis into faults. It writes each of its operations twice, and
 * only their names tell which one heals which. Faults are for display, and decide no verdict.
 */
final class Nemesis {
  private static final int MAX_DETAIL = 200;
  private static final Pattern HEALING =
      Pattern.compile("(?:stop|heal|recover|resume|restart|reset)(?:-(.*))?");

  /** One operation of the nemesis. */
  private static final class Act {
    final String name;
    final int position;
    final @Nullable Long time;
    @Nullable Object value;
    int healed = History.NONE;
    @Nullable Long until;

    Act(String name, int position, Event record) {
      this.name = name;
      this.position = position;
      time = record.time();
      value = record.value();
    }
  }

  private final HistoryBuilder history;
  private final List<Act> faults = new ArrayList<>();
  private final Map<String, List<Act>> unhealed = new HashMap<>();
  private @Nullable Act underWay;
  private List<Act> healing = List.of();

  Nemesis(HistoryBuilder history) {
    this.history = history;
  }

  static boolean wrote(Event event) {
    String process = event.process();
    return process.length() >= "nemesis".length()
        && event.type().isOperation()
        && (process.equalsIgnoreCase("nemesis") || process.equalsIgnoreCase(":nemesis"));
  }

  void add(Event record) {
    String name = Objects.requireNonNullElse(record.f(), "nemesis").toLowerCase(Locale.ROOT);
    if (underWay != null && underWay.name.equals(name) && record.type() != EventType.INVOKE) {
      underWay.value = record.value() != null ? record.value() : underWay.value;
      underWay = null;
    } else {
      underWay = new Act(name, history.size(), record);
      healing = healedBy(name);
      if (healing.isEmpty() && !HEALING.matcher(name).matches()) {
        faults.add(underWay);
        unhealed.computeIfAbsent(name, key -> new ArrayList<>()).add(underWay);
      }
    }
    for (Act fault : healing) {
      fault.healed = history.size();
      fault.until = record.time();
    }
  }

  private List<Act> healedBy(String name) {
    Matcher cure = HEALING.matcher(name);
    List<String> names = new ArrayList<>();
    if (name.equals("start")) {
      // It starts a fault, unless there are killed nodes to start.
      names.add("kill");
    } else if (name.startsWith("resume")) {
      names.add(name.replace("resume", "pause"));
    } else if (cure.matches() && cure.group(1) == null) {
      names.addAll(unhealed.keySet());
    } else if (cure.matches()) {
      unhealed.keySet().stream().filter(open -> open.endsWith(cure.group(1))).forEach(names::add);
    }
    return names.stream()
        .map(unhealed::remove)
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .toList();
  }

  void finish() {
    for (Act fault : faults) {
      String said = fault.value == null ? "" : ": " + Values.text(fault.value);
      said = said.length() > MAX_DETAIL ? said.substring(0, MAX_DETAIL) + "…" : said;
      if (fault.healed == History.NONE && fault.name.startsWith("start") && history.size() > 0) {
        fault.healed = history.size();
        fault.until = history.table.times.boxed(history.size() - 1);
      }
      String detail = "the nemesis ran " + fault.name + said;
      history.fault(
          new AppliedFault("nemesis", List.of(), null, fault.time, fault.until, detail),
          fault.position,
          fault.healed);
    }
  }
}
