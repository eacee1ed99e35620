package dev.beforehand.reports.story;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.DisplayOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out which steps of a narrative precede which, also by way of events that are left out. A
 * page uses it to shade the past and future of the selected step.
 */
public final class StepAncestors {
  private StepAncestors() {}

  /**
   * For each step, the numbers of the steps in its past: by happened-before, or in a history
   * without messages, those that returned before it began.
   */
  public static Map<Integer, BitSet> of(DisplayOrder order, List<NarrativeStep> steps) {
    List<NarrativeStep> withEvents =
        steps.stream().filter(step -> !step.events().isEmpty()).toList();
    return order.history.hasMessages() ? causal(order, withEvents) : timed(order, withEvents);
  }

  /** The graph's own index grows with the number of processes; this pass does not. */
  private static Map<Integer, BitSet> causal(DisplayOrder order, List<NarrativeStep> steps) {
    Map<Integer, Integer> numbers = new HashMap<>();
    steps.forEach(step -> step.events().forEach(event -> numbers.put(event, step.number())));
    int first = numbers.keySet().stream().mapToInt(order::place).min().orElse(0);
    int last = numbers.keySet().stream().mapToInt(order::place).max().orElse(-1);

    Map<Integer, BitSet> pasts = new HashMap<>();
    // Sets are shared until they grow, so a long stretch of hidden events costs a reference each.
    BitSet[] known = new BitSet[last + 1 - first];
    BitSet nothing = new BitSet();
    for (int place = first; place <= last; place++) {
      int event = order.eventAt(place);
      BitSet past = nothing;
      for (int cause : order.causes(event).map(order::place).toArray()) {
        past = cause < first ? past : union(past, known[cause - first]);
      }
      Integer number = numbers.get(event);
      if (number != null) {
        BitSet strict = (BitSet) past.clone();
        strict.clear(number);
        pasts.put(number, strict);
        past = (BitSet) past.clone();
        past.set(number);
      }
      known[place - first] = past;
    }
    return pasts;
  }

  private static BitSet union(BitSet a, BitSet b) {
    if (b.isEmpty() || a.equals(b)) {
      return a;
    }
    BitSet both = (BitSet) a.clone();
    both.or(b);
    return both.equals(a) ? a : both.equals(b) ? b : both;
  }

  private static Map<Integer, BitSet> timed(DisplayOrder order, List<NarrativeStep> steps) {
    Map<Integer, BitSet> pasts = new HashMap<>();
    for (NarrativeStep step : steps) {
      BitSet past = new BitSet();
      for (NarrativeStep other : steps) {
        past.set(other.number(), isBefore(order, other.lastEvent(), step.firstEvent()));
      }
      pasts.put(step.number(), past);
    }
    return pasts;
  }

  private static boolean isBefore(DisplayOrder order, int end, int start) {
    History history = order.history;
    // An operation with no outcome may take effect at any later time.
    if (history.type(end) == EventType.INVOKE || history.type(end) == EventType.INFO) {
      return false;
    }
    if (history.process(end) == history.process(start)) {
      return end < start;
    }
    var time = order.realTime.orElse(null);
    return time != null && time.at(end) != History.ABSENT && time.at(end) < time.at(start);
  }
}
