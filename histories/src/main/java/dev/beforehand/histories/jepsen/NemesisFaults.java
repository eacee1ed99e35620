package dev.beforehand.histories.jepsen;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of the nemesis, Jepsen's fault injector, into faults with a start and an end.
 * Jepsen logs each of its operations twice, at the call and at the return, and only their names
 * tell which operation heals which. These faults are for display, and decide no verdict.
 */
public final class NemesisFaults {
  private static final int MAX_DETAIL = 200;
  private static final Set<String> OF_MODELS =
      Set.of(
          Event.ACQUIRE,
          Event.RELEASE,
          Event.READ,
          Event.WRITE,
          "cas",
          "get",
          "put",
          "append",
          "txn");
  // An operation on the nodes of one role, such as [:storage :kill], in EDN or as JSON.
  private static final Pattern WITH_ROLE =
      Pattern.compile("\\[[:\"]([^\\s\",]+)[\\s\",:]+([^\\s\",\\]]+)\"?]");
  private static final Pattern HEALING =
      Pattern.compile("(?:stop|heal|recover|resume|restart|reset)(?:-(.*))?");

  private static final Pattern NODES_STARTED =
      Pattern.compile("^all$|started|running|^\\{[^\\[]*$");

  /** One operation of the nemesis. */
  private static final class NemesisOperation {
    final String role;
    final String name;
    final int position;
    final @Nullable Long time;
    @Nullable Object value;
    int healed = History.NONE;
    @Nullable Long until;

    NemesisOperation(String role, String name, int position, Event record) {
      this.role = role;
      this.name = name;
      this.position = position;
      time = record.time();
      value = record.value();
    }
  }

  private final HistoryBuilder history;
  private final boolean json;
  private final Set<String> calledAsClient = new HashSet<>();
  private final List<NemesisOperation> faults = new ArrayList<>();
  // By role, and then by name.
  private final Map<String, Map<String, List<NemesisOperation>>> unhealedByRole = new HashMap<>();
  private @Nullable NemesisOperation inProgress;
  private List<NemesisOperation> healing = List.of();

  /** For Jepsen's own formats. */
  public NemesisFaults(HistoryBuilder history) {
    this(history, false);
  }

  private NemesisFaults(HistoryBuilder history, boolean json) {
    this.history = history;
    this.json = json;
  }

  /** For JSON, in which any process may have the name. */
  public static NemesisFaults ofJson(HistoryBuilder history) {
    return new NemesisFaults(history, true);
  }

  /** Jepsen gives all that its nemesis does the type info, so other types may be a client's. */
  private boolean isNemesisRecord(Event event) {
    String process = event.process();
    if (process.length() < "nemesis".length()
        || !event.type().isOperation()
        || !(process.equalsIgnoreCase("nemesis") || process.equalsIgnoreCase(":nemesis"))) {
      return false;
    }
    String name = String.valueOf(event.f()).toLowerCase(Locale.ROOT);
    boolean startsOrHeals = name.startsWith("start") || HEALING.matcher(name).matches();
    if (event.type() != EventType.INFO && (OF_MODELS.contains(name) || (json && !startsOrHeals))) {
      calledAsClient.add(name);
    }
    return !calledAsClient.contains(name);
  }

  /** Takes the record if the nemesis wrote it. If not, it is an event, and this returns false. */
  public boolean take(Event record) {
    if (!isNemesisRecord(record)) {
      return false;
    }
    String name = Objects.requireNonNullElse(record.f(), "nemesis").toLowerCase(Locale.ROOT);
    Matcher withRole = WITH_ROLE.matcher(name);
    String role = withRole.matches() ? withRole.group(1) : "";
    name = role.isEmpty() ? name : withRole.group(2);
    var unhealed = unhealedByRole.computeIfAbsent(role, any -> new HashMap<>());
    if (inProgress != null
        && inProgress.role.equals(role)
        && inProgress.name.equals(name)
        && record.type() != EventType.INVOKE) {
      inProgress.value = record.value() != null ? record.value() : inProgress.value;
      inProgress = null;
    } else {
      inProgress = new NemesisOperation(role, name, history.size(), record);
      healing = healedBy(name, unhealed);
      if (healing.isEmpty() && !HEALING.matcher(name).matches()) {
        faults.add(inProgress);
        unhealed.computeIfAbsent(name, key -> new ArrayList<>()).add(inProgress);
      }
    }
    for (NemesisOperation fault : healing) {
      fault.healed = history.size();
      fault.until = record.time();
    }
    return true;
  }

  private static List<NemesisOperation> healedBy(
      String name, Map<String, List<NemesisOperation>> unhealed) {
    Matcher heal = HEALING.matcher(name);
    List<String> names = new ArrayList<>();
    if (name.equals("start")) {
      // It starts a fault, unless there are killed nodes to start.
      names.add("kill");
    } else if (name.startsWith("resume")) {
      names.add(name.replace("resume", "pause"));
    } else if (heal.matches() && heal.group(1) == null) {
      names.addAll(unhealed.keySet());
    } else if (heal.matches()) {
      unhealed.keySet().stream().filter(open -> open.endsWith(heal.group(1))).forEach(names::add);
    }
    return names.stream()
        .map(unhealed::remove)
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Whether this is the start with which a test ends, to bring up any nodes that are down. A start
   * that begins a fault says what it did, and operations follow it.
   */
  private boolean isIdleStart(NemesisOperation fault) {
    return fault.name.equals("start")
        && fault.healed == History.NONE
        && (fault.value == null
            || fault.position == history.size()
            || NODES_STARTED.matcher(PlainValues.text(fault.value)).find()
            || faults.stream().anyMatch(other -> other.name.equals("kill")));
  }

  /** Adds the faults to the history, once the whole file has been read. */
  public void finish() {
    for (NemesisOperation fault : faults) {
      if (isIdleStart(fault)) {
        continue;
      }
      String value = fault.value == null ? "" : ": " + PlainValues.text(fault.value);

      if (fault.healed == History.NONE && fault.name.startsWith("start") && history.size() > 0) {
        fault.healed = history.size();
        fault.until = history.lastTime();
      }
      String target = fault.role.isEmpty() ? "" : " on " + fault.role;
      String detail = "the nemesis ran " + fault.name + target + TextFormat.clip(value, MAX_DETAIL);
      history.fault(
          new AppliedFault("nemesis", List.of(), null, fault.time, fault.until, detail),
          fault.position,
          fault.healed);
    }
  }
}
