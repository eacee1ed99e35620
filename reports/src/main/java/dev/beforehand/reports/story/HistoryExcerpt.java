package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.text.Wording;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The events and processes that a report shows. A short history is shown whole. A long one is
 * cropped to its anchors, such as a witness's events, and their nearest neighbours.
 */
public final class HistoryExcerpt {
  private static final int MAX_LANES = 12;
  private static final int CROPPED_LANES = 8;
  private static final int MAX_ANCHORS = 48;
  // How far from an anchor its context is sought.
  private static final int MAX_DISTANCE = 20_000;

  /** The names of the processes, in natural order. */
  public final List<String> lanes;

  /** The events, in display order. */
  public final List<Integer> events;

  /** The operations that are called or return among the events. */
  public final List<Operation> operations;

  private final DisplayOrder order;
  private final History history;
  private final Set<Integer> chosen = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  // The anchors' processes. With messages, the others' events would only be noise.
  private final Set<Integer> anchorProcesses = new HashSet<>();
  private final @Nullable String key;

  HistoryExcerpt(DisplayOrder order, ExcerptAnchors around) {
    List<Integer> anchors = around.events();
    this.order = order;
    history = order.history;

    int maxEvents = history.hasMessages() ? 150 : 40;
    if (history.size() <= maxEvents && history.processes().size() <= MAX_LANES) {
      key = null;
      IntStream.range(0, history.size()).forEach(event -> choose(event, MAX_LANES));
    } else {
      List<String> keys =
          anchors.stream().map(history::key).filter(Objects::nonNull).distinct().toList();
      key = keys.size() == 1 ? keys.get(0) : null;
      crop(anchors.stream().limit(MAX_ANCHORS).toList(), around.context());
    }
    operations =
        order.operations.stream()
            .filter(call -> chosen.contains(call.invoke()) || chosen.contains(call.end()))
            .limit(maxEvents)
            .toList();
    if (!history.hasMessages()) {
      operations.forEach(call -> chosen.addAll(List.of(call.invoke(), call.end())));
      chosen.remove(History.NONE);
    }
    events = chosen.stream().sorted(Comparator.comparingInt(order::place)).toList();
    // A process that is only sent to needs a lane as well.
    events.stream()
        .flatMap(event -> history.to(event).stream())
        .forEach(name -> addLane(name, isWhole() ? MAX_LANES : CROPPED_LANES));
    Comparator<String> byLength = Comparator.comparingInt(String::length);
    lanes = names.stream().sorted(byLength.thenComparing(Comparator.naturalOrder())).toList();
  }

  private void crop(List<Integer> anchors, int context) {
    anchors.forEach(anchor -> choose(anchor, MAX_LANES));
    anchors.forEach(anchor -> anchorProcesses.add(history.process(anchor)));
    anchors.stream()
        .map(history::sendOf)
        .filter(send -> send != History.NONE)
        .forEach(send -> choose(send, MAX_LANES));
    int wanted = chosen.size() + context;
    int[] back = anchors.stream().mapToInt(order::place).toArray();
    int[] forth = back.clone();
    // What led to an anchor says more than what followed it, so twice as much is taken.
    for (int round = 0; round < 3 * context && chosen.size() < wanted; round++) {
      for (int i = 0; i < back.length && chosen.size() < wanted; i++) {
        if (round % 3 == 2) {
          forth[i] = extend(forth[i], 1);
        } else {
          back[i] = extend(back[i], -1);
        }
      }
    }
  }

  /** Chooses the next fitting event from a place, and returns where the search stopped. */
  private int extend(int from, int direction) {
    int place = from + direction;
    for (; place >= 0 && place < order.size(); place += direction) {
      int event = order.eventAt(place);
      if (Math.abs(place - from) > MAX_DISTANCE) {
        return direction < 0 ? -1 : order.size();
      }
      if (matchesKey(history.key(event)) && follows(event) && choose(event, CROPPED_LANES)) {
        break;
      }
    }
    return place;
  }

  private boolean choose(int event, int mostLanes) {
    return addLane(history.processName(event), mostLanes) && chosen.add(event);
  }

  private boolean addLane(String name, int mostLanes) {
    return names.contains(name) || (names.size() < mostLanes && names.add(name));
  }

  /** Whether something with this key belongs in the excerpt. */
  boolean matchesKey(@Nullable String other) {
    return key == null || other == null || key.equals(other);
  }

  /** Whether the excerpt follows the event's process, so that leaving the event out is a gap. */
  boolean follows(int event) {
    return !history.hasMessages()
        || anchorProcesses.size() < 2
        || anchorProcesses.contains(history.process(event));
  }

  public boolean shows(int event) {
    return chosen.contains(event);
  }

  public boolean isWhole() {
    return chosen.size() == history.size();
  }

  public boolean hasLane(int event) {
    return names.contains(history.processName(event));
  }

  public int lane(int event) {
    return lanes.indexOf(history.processName(event));
  }

  /** Whether any part of the span lies between the first event and the last. */
  public boolean meets(AxisPosition from, AxisPosition until) {
    return isWhole()
        || (!events.isEmpty()
            && from.place() <= order.place(events.get(events.size() - 1))
            && until.place() >= order.place(events.get(0)) - 0.5);
  }

  /** Whether the span holds an event that is shown, or is right before one. */
  boolean touches(AxisPosition from, AxisPosition until) {
    return isWhole()
        || events.stream()
            .mapToInt(order::place)
            .anyMatch(place -> from.place() <= place && place <= until.place() + 0.5);
  }

  /** What was left out, as a sentence, or nothing. */
  public String omissions() {
    if (isWhole()) {
      return "";
    }
    long shown = events.stream().map(history::process).distinct().count();
    int processes = history.processes().size();
    return "Cropped to %s of %s%s%s; the other %s are left out."
        .formatted(
            TextFormat.number(events.size()),
            TextFormat.count(history.size(), "event"),
            shown < processes
                ? ", from " + shown + " of " + TextFormat.count(processes, "process")
                : "",
            key == null ? "" : ", on the key \"" + Wording.name(key) + "\"",
            TextFormat.number(history.size() - events.size()));
  }
}
