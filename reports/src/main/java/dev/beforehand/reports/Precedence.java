package dev.beforehand.reports;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Which steps come before which, also by way of events that are left out. */
final class Precedence {
  private Precedence() {}

  /**
   * For each step, the numbers of the steps in its past: by happened-before, or in a history
   * without messages, those that returned before it began.
   */
  static Map<Integer, BitSet> of(Chronicle chronicle, List<Step> steps) {
    List<Step> told = steps.stream().filter(step -> !step.events().isEmpty()).toList();
    return chronicle.history.hasMessages() ? causal(chronicle, told) : timed(chronicle, told);
  }

  /** The graph's own index grows with the number of processes; this pass does not. */
  private static Map<Integer, BitSet> causal(Chronicle chronicle, List<Step> steps) {
    Map<Integer, Integer> numbers = new HashMap<>();
    steps.forEach(step -> step.events().forEach(event -> numbers.put(event, step.number())));
    int first = numbers.keySet().stream().mapToInt(chronicle::place).min().orElse(0);
    int last = numbers.keySet().stream().mapToInt(chronicle::place).max().orElse(-1);
    Map<Integer, List<Integer>> links = chronicle.linksByEnd();
    Map<Integer, BitSet> pasts = new HashMap<>();
    // Sets are shared until they grow, so a long stretch of hidden events costs a reference each.
    BitSet[] known = new BitSet[last + 1 - first];
    BitSet nothing = new BitSet();
    IntFunction<BitSet> knownAt =
        e ->
            e == History.NONE || chronicle.place(e) < first
                ? nothing
                : known[chronicle.place(e) - first];
    for (int place = first; place <= last; place++) {
      int event = chronicle.at(place);
      BitSet past = knownAt.apply(chronicle.analysis.graph().previous(event));
      past = union(past, knownAt.apply(chronicle.history.sendOf(event)));
      for (int cause : links.getOrDefault(event, List.of())) {
        past = union(past, knownAt.apply(cause));
      }
      Integer number = numbers.get(event);
      if (number != null) {
        past = (BitSet) past.clone();
        past.set(number);
        BitSet strict = (BitSet) past.clone();
        strict.clear(number);
        pasts.put(number, strict);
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

  private static Map<Integer, BitSet> timed(Chronicle chronicle, List<Step> steps) {
    Map<Integer, BitSet> pasts = new HashMap<>();
    for (Step step : steps) {
      BitSet past = new BitSet();
      for (Step other : steps) {
        int end = other.events().get(other.events().size() - 1);
        past.set(other.number(), isBefore(chronicle, end, step.events().get(0)));
      }
      pasts.put(step.number(), past);
    }
    return pasts;
  }

  private static boolean isBefore(Chronicle chronicle, int end, int start) {
    History history = chronicle.history;
    // An operation with no outcome may take effect at any later time.
    if (history.type(end) == EventType.INVOKE || history.type(end) == EventType.INFO) {
      return false;
    }
    if (history.process(end) == history.process(start)) {
      return end < start;
    }
    return chronicle
        .realTime
        .map(time -> time.at(end) != History.ABSENT && time.at(end) < time.at(start))
        .orElse(false);
  }
}
