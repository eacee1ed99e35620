package dev.beforehand.reports.story;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.story.ExcerptAnchors.Focus;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The events and processes that a report shows. A short history is shown whole. A longer one is
 * cropped to its anchors, such as a witness's events, and the nearest neighbours that bear on them.
 * It never has half of a hold.
 */
public final class HistoryExcerpt {
  /** The order of lanes, in which P9 comes before P10. */
  public static final Comparator<String> NATURAL_ORDER =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private static final int MAX_LANES = 12;
  private static final int CROPPED_LANES = 8;
  private static final int MAX_ANCHORS = 56;
  // The most events that are shown whole: in a timeline, in a space-time diagram, and in one of a
  // violation.
  private static final int MAX_TIMELINE = 40;
  private static final int MAX_DIAGRAM = 150;
  private static final int MAX_UNFOLDED = 20;
  // Folding fewer events than this would save nothing, as each gap takes a row.
  private static final int MIN_FOLDED = 5;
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
  private final IntPredicate bearsOnAnchors;

  HistoryExcerpt(DisplayOrder order, ExcerptAnchors around) {
    List<Integer> anchors = around.events();
    this.order = order;
    history = order.history;

    boolean few = history.processes().size() <= MAX_LANES;
    int maxEvents =
        !history.hasMessages()
            ? MAX_TIMELINE
            : around.focus() == Focus.ALL ? MAX_DIAGRAM : MAX_UNFOLDED;
    boolean whole = few && history.size() <= maxEvents && around.focus() != Focus.WITNESS_ONLY;
    bearsOnAnchors = whole ? event -> true : filter(around);
    List<String> keys =
        anchors.stream().map(history::key).filter(Objects::nonNull).distinct().toList();
    if (!whole) {
      key = keys.size() == 1 ? keys.get(0) : null;
      if (around.focus() == Focus.STEPS) {
        anchors.forEach(anchor -> choose(anchor, MAX_LANES));
      } else {
        crop(anchors.stream().limit(MAX_ANCHORS).toList(), around.context());
        completeMessages();
      }
      completeHolds();
    } else {
      key = null;
    }
    boolean oneKey =
        key == null
            || (history.size() - chosen.size() < MIN_FOLDED
                && IntStream.range(0, history.size()).allMatch(id -> matchesKey(history.key(id))));
    if (whole
        || (few
            && oneKey
            && history.size() - chosen.size() < MIN_FOLDED
            && (around.focus() != Focus.STEPS || history.size() <= NarrativeStep.MAX_STEPS))) {
      IntStream.range(0, history.size()).forEach(event -> choose(event, MAX_LANES));
    }
    operations =
        chosen.stream()
            .map(order::operation)
            .filter(Objects::nonNull)
            .distinct()
            .sorted(Comparator.comparingInt(Operation::invoke))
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
    lanes = names.stream().sorted(NATURAL_ORDER).toList();
  }

  private IntPredicate filter(ExcerptAnchors around) {
    if (around.focus() == Focus.ALL) {
      return event -> true;
    }
    EventRelevance relevance = new EventRelevance(order);
    IntPredicate notable =
        event -> !relevance.isRoutine(event) && !relevance.isApplicationMessage(event);
    if (around.focus() == Focus.NOT_ROUTINE || history.size() > MAX_DISTANCE) {
      return notable;
    }
    BitSet past = relevance.causalPast(around.events());
    return event -> past.get(event) && notable.test(event);
  }

  /** In a short history, a receipt is shown with its send. A long one would never be done. */
  private void completeMessages() {
    if (history.size() <= MAX_DIAGRAM) {
      List.copyOf(chosen).stream()
          .map(history::sendOf)
          .filter(send -> send != History.NONE)
          .forEach(send -> choose(send, MAX_LANES));
    }
  }

  /** Shows the request, the grant and the end of each hold of which any is shown. */
  private void completeHolds() {
    for (LockLog lock : order.locks) {
      for (Hold hold : lock.holds()) {
        if (hasLane(hold.grant())) {
          List<Integer> parts = new ArrayList<>(List.of(hold.request().invoke(), hold.grant()));
          parts.addAll(releases(hold));
          if (parts.stream().anyMatch(this::showsOperation)) {
            chosen.addAll(parts);
          }
        }
      }
    }
  }

  /** What ends the hold: a crash, or a release and any further tries that follow it. */
  private List<Integer> releases(Hold hold) {
    List<Integer> ends = new ArrayList<>();
    for (int event = hold.end(); event != History.NONE && ends.size() < MAX_ANCHORS; ) {
      ends.add(event);
      Operation release = order.operation(event);
      int next =
          release == null || release.end() == History.NONE
              ? History.NONE
              : order.analysis.graph().next(release.end());
      Operation again = next == History.NONE ? null : order.operation(next);
      event =
          again != null
                  && again.f().equals(Event.RELEASE)
                  && Objects.equals(again.key(), hold.request().key())
              ? again.invoke()
              : History.NONE;
    }
    return ends;
  }

  private boolean showsOperation(int event) {
    Operation call = order.operation(event);
    return shows(event) || (call != null && shows(call.end()));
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
      if (matchesKey(history.key(event))
          && follows(event)
          && bearsOnAnchors.test(event)
          && choose(event, CROPPED_LANES)) {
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

  /** Whether the excerpt follows the event's process. */
  private boolean follows(int event) {
    return !history.hasMessages()
        || history.size() <= MAX_DIAGRAM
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
    return "Cropped to %s of %s%s%s. Each gap says how many of the other %s it leaves out."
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
