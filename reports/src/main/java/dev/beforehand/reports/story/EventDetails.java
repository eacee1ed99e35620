package dev.beforehand.reports.story;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.text.DataText;
import dev.beforehand.reports.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an event has beside its sentence: further fields, such as a log's other groups, and the
 * entries of its vector clock that changed.
 */
public final class EventDetails {
  private static final int MAX_FIELDS = 20;
  private static final int MIN_SHARING = 3;
  private static final int MAX_FIELD = 2_000;
  private static final Set<String> TOLD_ELSEWHERE =
      Set.of(Event.STATE, Event.ERROR, Event.IMPLIED, StampFields.FOLDED, StampFields.COMPARED);
  private static final int MAX_LOG_LINE = 300;

  private final DisplayOrder order;
  private final History history;

  public EventDetails(DisplayOrder order) {
    this.order = order;
    history = order.history;
  }

  /** The fields that no sentence tells, each as "name: value". */
  public List<String> fields(int event) {
    return Stream.concat(namedFields(event).stream(), logged(event)).toList();
  }

  /** The lines that a node logged in the step that the event begins. */
  Stream<String> logged(int event) {
    return history.event(event).extra().get(Event.LOGGED) instanceof List<?> lines
        ? lines.stream()
            .map(line -> Wording.clip(PlainValues.text(line).replace("\t", "  "), MAX_LOG_LINE))
        : Stream.of();
  }

  private List<String> namedFields(int event) {
    return history.event(event).extra().entrySet().stream()
        .filter(field -> !TOLD_ELSEWHERE.contains(field.getKey()))
        .filter(field -> !(field.getKey().equals(Event.LOGGED) && field.getValue() instanceof List))
        .limit(MAX_FIELDS)
        .map(field -> field(event, field.getKey(), field.getValue()))
        .filter(text -> !text.isEmpty())
        .toList();
  }

  private String field(int event, String name, @Nullable Object value) {
    boolean asks = Event.ACQUIRE.equals(history.f(event)) || Event.REFUSED.equals(history.f(event));
    if (asks && name.equals(Event.ATTEMPT) && value instanceof Long time && order.hasTimes()) {
      Operation call = order.operation(event);
      boolean first = call != null && time - history.time(call.invoke()) < Durations.MILLISECOND;
      return first ? "" : "its last try began at " + order.formatElapsed(time);
    }
    if (DataText.isTime(name, value)) {
      return Wording.value(DataText.PLAIN.field(name, value));
    }
    return Wording.name(name) + ": " + Wording.clip(PlainValues.text(value), MAX_FIELD);
  }

  /** The whole of a logged line that its sentence cuts short, or nothing. */
  public String longText(int event) {
    Object line = history.f(event) != null ? history.f(event) : history.value(event);
    return line instanceof String text && text.length() > Wording.MAX_VALUE
        ? Wording.clip(text, MAX_FIELD)
        : "";
  }

  /** The entries in which the second stamp differs from the first, if it is a vector. */
  public static Map<String, Long> changedEntries(@Nullable Stamp before, @Nullable Stamp after) {
    Map<String, Long> changed = new TreeMap<>(HistoryExcerpt.NATURAL_ORDER);
    if (after instanceof Stamp.Vector now) {
      changed.putAll(now.entries());
      if (before instanceof Stamp.Vector then) {
        then.processes().forEach(name -> changed.putIfAbsent(name, 0L));
        changed.entrySet().removeIf(entry -> then.get(entry.getKey()) == entry.getValue());
      }
    }
    return changed;
  }

  /** The fields that tell nothing, since most of these events have fields, and all those alike. */
  Set<String> sharedBy(List<Integer> events) {
    List<List<String>> all =
        events.stream().map(this::namedFields).filter(fields -> !fields.isEmpty()).toList();
    return all.size() < Math.max(MIN_SHARING, events.size() / 2)
        ? Set.of()
        : all.get(0).stream()
            .filter(field -> all.stream().allMatch(fields -> fields.contains(field)))
            .collect(Collectors.toSet());
  }

  /** The details of one step's events, in one line. */
  String ofStep(List<Integer> events, Set<String> shared) {
    return events.stream()
        .flatMap(event -> Stream.concat(Stream.of(learned(event)), namedFields(event).stream()))
        .filter(part -> !shared.contains(part))
        .filter(part -> !part.isEmpty())
        .distinct()
        .collect(Collectors.joining("; "));
  }

  /** How the vector's entries for other processes change. Its own entry is on its mark. */
  private String learned(int event) {
    if (!(history.stamp(event) instanceof Stamp.Vector now)) {
      return "";
    }
    CausalGraph graph = order.analysis.graph();
    int previous = graph.previous(event);
    while (previous != History.NONE && !history.isStamped(previous)) {
      previous = graph.previous(previous);
    }
    Stamp before = previous == History.NONE ? null : history.stamp(previous);
    StringJoiner text = new StringJoiner(", ", "clock: ", "").setEmptyValue("");
    changedEntries(before, now)
        .forEach(
            (name, count) -> {
              if (!name.equals(history.processName(event))) {
                text.add(
                    Wording.name(name)
                        + " "
                        + (before instanceof Stamp.Vector then ? then.get(name) : 0)
                        + " → "
                        + count);
              }
            });
    return text.toString();
  }
}
