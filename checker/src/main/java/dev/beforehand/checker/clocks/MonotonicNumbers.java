package dev.beforehand.checker.clocks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.RealTimeOrder;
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
public final class MonotonicNumbers {
  /** A number, and the operation that returned it. */
  public record ReturnedNumber(Operation call, long number) {}

  private final Analysis analysis;
  private final String property;
  private final String noun;
  private final FindingBuilder findings;

  public MonotonicNumbers(
      Analysis analysis, String property, String noun, FindingBuilder findings) {
    this.analysis = analysis;
    this.property = property;
    this.noun = noun;
    this.findings = findings;
  }

  /** Checks numbers that are listed in each process's own order. */
  public void check(List<ReturnedNumber> issued) {
    Map<ReturnedNumber, ReturnedNumber> rivals = new HashMap<>();
    Optional<RealTimeOrder> time = analysis.realTime();
    if (time.isPresent()) {
      findLargerInRealTime(issued, time.get(), rivals);
    } else {
      findings.doubt("the history gives no real-time order: add \"time\" to every operation");
    }
    Map<Long, ReturnedNumber> byNumber = new HashMap<>();
    Map<Integer, ReturnedNumber> byProcess = new HashMap<>();
    for (ReturnedNumber one : issued) {
      ReturnedNumber same = byNumber.putIfAbsent(one.number(), one);
      // Equal times are concurrent, but not within one process.
      ReturnedNumber own = byProcess.put(analysis.history().process(one.call().invoke()), one);
      if (same != null) {
        findings.violation(() -> twice(same, one));
      } else if (rivals.containsKey(one)) {
        findings.violation(() -> backwards(requireNonNull(rivals.get(one)), one));
      } else if (own != null
          && own.number() > one.number()
          && own.call().end() < one.call().invoke()) {
        findings.violation(() -> backwards(own, one));
      }
    }
  }

  private static void findLargerInRealTime(
      List<ReturnedNumber> issued, RealTimeOrder time, Map<ReturnedNumber, ReturnedNumber> rivals) {
    List<ReturnedNumber> byCall = new ArrayList<>(issued);
    byCall.sort(Comparator.comparingLong(one -> time.at(one.call().invoke())));
    List<ReturnedNumber> byReturn = new ArrayList<>(issued);
    byReturn.sort(Comparator.comparingLong(one -> time.at(one.call().end())));
    int returned = 0;
    ReturnedNumber largest = null;
    for (ReturnedNumber one : byCall) {
      // This one has not returned before its own call, so the loop ends at it at the latest.
      while (time.at(byReturn.get(returned).call().end()) < time.at(one.call().invoke())) {
        ReturnedNumber next = byReturn.get(returned++);
        largest = largest == null || next.number() > largest.number() ? next : largest;
      }
      if (largest != null && largest.number() > one.number()) {
        rivals.put(one, largest);
      }
    }
  }

  private Violation twice(ReturnedNumber first, ReturnedNumber second) {
    return violation(
        "%s %d was given out twice, to %s and to %s"
            .formatted(noun, first.number(), process(first), process(second)),
        List.of(first.call().end(), second.call().end()));
  }

  private Violation backwards(ReturnedNumber first, ReturnedNumber second) {
    return violation(
        "%ss went backwards: %s asked after %s had been given %d, and was given %d"
            .formatted(noun, process(second), process(first), first.number(), second.number()),
        List.of(first.call().end(), second.call().invoke(), second.call().end()));
  }

  private Violation violation(String summary, List<Integer> culprits) {
    return new Violation(property, summary, new Witness.Events(culprits));
  }

  private String process(ReturnedNumber one) {
    return Phrases.who(analysis.history(), one.call().invoke());
  }
}
