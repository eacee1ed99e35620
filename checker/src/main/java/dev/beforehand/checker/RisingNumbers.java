package dev.beforehand.checker;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.RealTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rule that fencing tokens and a global clock's stamps share: no two are equal, and one that
 * was asked for after another was returned is larger.
 */
final class RisingNumbers {
  /** A number, and the operation that returned it. */
  record Issued(Operation call, long number) {}

  private final Analysis analysis;
  private final String property;
  private final String noun;
  private final Tally tally;

  RisingNumbers(Analysis analysis, String property, String noun, Tally tally) {
    this.analysis = analysis;
    this.property = property;
    this.noun = noun;
    this.tally = tally;
  }

  /** Checks numbers that are listed in each process's own order. */
  void check(List<Issued> issued) {
    Map<Issued, Issued> rivals = new HashMap<>();
    Optional<RealTime> time = analysis.realTime();
    if (time.isPresent()) {
      findLargerInRealTime(issued, time.get(), rivals);
    } else {
      tally.doubt("the history gives no real-time order: add \"time\" to every operation");
    }
    Map<Long, Issued> byNumber = new HashMap<>();
    Map<Integer, Issued> byProcess = new HashMap<>();
    for (Issued one : issued) {
      Issued same = byNumber.putIfAbsent(one.number(), one);
      // Equal times are concurrent, but not within one process.
      Issued own = byProcess.put(analysis.history().process(one.call().invoke()), one);
      if (same != null) {
        tally.violation(() -> twice(same, one));
      } else if (rivals.containsKey(one)) {
        tally.violation(() -> backwards(requireNonNull(rivals.get(one)), one));
      } else if (own != null
          && own.number() > one.number()
          && own.call().end() < one.call().invoke()) {
        tally.violation(() -> backwards(own, one));
      }
    }
  }

  private static void findLargerInRealTime(
      List<Issued> issued, RealTime time, Map<Issued, Issued> rivals) {
    List<Issued> byCall = new ArrayList<>(issued);
    byCall.sort(Comparator.comparingLong(one -> time.at(one.call().invoke())));
    List<Issued> byReturn = new ArrayList<>(issued);
    byReturn.sort(Comparator.comparingLong(one -> time.at(one.call().end())));
    int returned = 0;
    Issued largest = null;
    for (Issued one : byCall) {
      // This one has not returned before its own call, so the loop ends at it at the latest.
      while (time.at(byReturn.get(returned).call().end()) < time.at(one.call().invoke())) {
        Issued next = byReturn.get(returned++);
        largest = largest == null || next.number() > largest.number() ? next : largest;
      }
      if (largest != null && largest.number() > one.number()) {
        rivals.put(one, largest);
      }
    }
  }

  private Violation twice(Issued first, Issued second) {
    return violation(
        "%s %d was given out twice, to %s and to %s"
            .formatted(noun, first.number(), process(first), process(second)),
        List.of(first.call().end(), second.call().end()));
  }

  private Violation backwards(Issued first, Issued second) {
    return violation(
        "%ss went backwards: %s asked after %s had been given %d, and was given %d"
            .formatted(noun, process(second), process(first), first.number(), second.number()),
        List.of(first.call().end(), second.call().invoke(), second.call().end()));
  }

  private Violation violation(String summary, List<Integer> culprits) {
    return new Violation(property, summary, new Witness.Events(culprits));
  }

  private String process(Issued one) {
    return Phrases.who(analysis.history(), one.call().invoke());
  }
}
