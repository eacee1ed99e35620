package dev.beforehand.reports.browse;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.order.RecordedStates;
import dev.beforehand.reports.order.StateText;
import dev.beforehand.reports.story.EventDetails;
import dev.beforehand.reports.story.EventSentences;
import dev.beforehand.reports.story.HistoryExcerpt;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.text.Wording;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a stretch of a history as the JSON that {@code execution.js} reads, already in words. */
final class ExecutionJson {
  private static final int MAX_FAULTS = 20_000;

  private final StoryView storyView;
  private final DisplayOrder order;
  private final History history;
  private final EventSentences sentences;
  private final EventDetails details;
  private final RecordedStates states;
  private final StateText stateText;
  private final int first;
  private final int end;
  private final Map<String, Integer> lanes = new TreeMap<>(HistoryExcerpt.NATURAL_ORDER);
  // By process, the last stamp that was written.
  private final Map<Integer, Stamp> stamps = new HashMap<>();

  /** A writer of the events from the place {@code first} to that before {@code end}. */
  ExecutionJson(StoryView storyView, int first, int end) {
    this.storyView = storyView;
    this.first = first;
    this.end = end;
    order = storyView.order;
    history = order.history;
    sentences = new EventSentences(order);
    details = new EventDetails(order);
    states = new RecordedStates(order);
    stateText = new StateText(order);
  }

  /**
   * The JSON, or null if the events take more than so many characters.
   *
   * @param steps the places of the stories' steps, where the state bar must be right even outside
   *     the stretch
   */
  @Nullable String write(NavigableSet<Double> steps, int maxCharacters) {
    List<ProcessCondition> conditions =
        ProcessCondition.of(
            storyView,
            (from, until) ->
                (from < end && until >= first)
                    || !steps.subSet(from, true, Math.max(from, until), true).isEmpty());
    conditions.forEach(condition -> lanes.put(condition.process(), 0));
    IntStream.range(first, end)
        .forEach(place -> lanes.put(history.processName(order.eventAt(place)), 0));
    List<String> names = List.copyOf(lanes.keySet());
    IntStream.range(0, names.size()).forEach(lane -> lanes.put(names.get(lane), lane));

    StringJoiner events = new StringJoiner(",\n", "[", "]");
    for (int place = first; place < end; place++) {
      events.add(PlainValues.json(event(order.eventAt(place))));
      if (events.length() > maxCharacters) {
        return null;
      }
    }
    Map<String, Object> outline =
        Map.of(
            "first",
            first,
            "total",
            order.size(),
            "hasMessages",
            history.hasMessages(),
            "lanes",
            names.stream().map(Wording::process).toList(),
            "faults",
            storyView.faults.stream()
                .filter(span -> span.from().place() >= first - 1 && span.from().place() <= end)
                .limit(MAX_FAULTS)
                .map(this::fault)
                .toList(),
            "conditions",
            conditions.stream().map(this::condition).toList());
    // No "<" is left to end the script element, or to begin a comment in it.
    return ("{\"outline\":" + PlainValues.json(outline) + ",\n\"events\":" + events + "}")
        .replace("<", "\\u003c");
  }

  private Map<String, Object> event(int event) {
    Map<String, Object> record = new HashMap<>();
    record.put("lane", requireNonNull(lanes.get(history.processName(event))));
    record.put("text", Wording.sentence(sentences.event(event)));
    record.put("whole", details.longText(event));
    record.put("fields", details.fields(event));
    record.put("state", stateText.whole(states.after(event)));
    record.put(
        "time",
        history.time(event) == History.ABSENT ? "" : order.formatElapsed(history.time(event)));
    int previous = order.analysis.graph().previous(event);
    record.put(
        "causes",
        order
            .causes(event)
            .filter(cause -> cause != previous || cause == history.sendOf(event))
            .distinct()
            .map(order::place)
            .boxed()
            .toList());
    Stamp stamp = history.stamp(event);
    if (stamp instanceof Stamp.Vector) {
      record.put(
          "entries",
          EventDetails.changedEntries(stamps.put(history.process(event), stamp), stamp)
              .entrySet()
              .stream()
              .map(entry -> List.of(Wording.name(entry.getKey()), entry.getValue().toString()))
              .toList());
    } else if (stamp != null) {
      record.put("stamp", sentences.stamp(event));
    }
    record.values().removeIf(field -> field.equals("") || field.equals(List.of()));
    return record;
  }

  private Map<String, Object> fault(FaultSpan span) {
    return Map.of(
        "place", span.from().place(), "text", Wording.sentence("Fault: " + span.clause()));
  }

  private List<Object> condition(ProcessCondition condition) {
    return List.of(
        requireNonNull(lanes.get(condition.process())),
        condition.kind(),
        condition.from(),
        condition.until(),
        condition.words());
  }
}
