package dev.beforehand.checker.clocks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The rule that fencing tokens, a global clock's stamps and a generator's ids share: no two are
 * equal, and one that was asked for after another was returned is larger.
 */
public final class MonotonicNumbers {
  private static final int MAX_SHOWN_CHARACTERS = 80;

  private final Analysis analysis;
  private final String property;
  private final String noun;
  private final ToLongFunction<Operation> numbers;
  private final Function<Operation, String> shown;

  /**
   * A check of the numbers that operations returned.
   *
   * @param noun what a violation calls a number, such as "token"
   */
  public MonotonicNumbers(
      Analysis analysis, String property, String noun, ToLongFunction<Operation> numbers) {
    this(analysis, property, noun, numbers, call -> Long.toString(numbers.applyAsLong(call)));
  }

  private MonotonicNumbers(
      Analysis analysis,
      String property,
      String noun,
      ToLongFunction<Operation> numbers,
      Function<Operation, String> shown) {
    this.analysis = analysis;
    this.property = property;
    this.noun = noun;
    this.numbers = numbers;
    this.shown = shown;
  }

  /** Checks the values, of any ordered type, that each group of successful calls returned. */
  static Finding ofValues(
      Analysis analysis, String property, String noun, Collection<List<Operation>> groups) {
    History history = analysis.history();
    Function<Operation, String> shown =
        call -> TextFormat.clip(PlainValues.text(history.value(call.end())), MAX_SHOWN_CHARACTERS);
    FindingBuilder all = new FindingBuilder();
    for (List<Operation> calls : groups) {
      all.add(
          StampRanks.judge(
              history,
              calls.stream().mapToInt(Operation::end).toArray(),
              history::value,
              ranks -> {
                FindingBuilder findings = new FindingBuilder();
                new MonotonicNumbers(
                        analysis, property, noun, call -> ranks.applyAsLong(call.end()), shown)
                    .check(calls, isSequential(history, calls), findings);
                return findings.build();
              }));
    }
    return all.build();
  }

  /** Whether one process made the calls one after another, so that no times are needed. */
  private static boolean isSequential(History history, List<Operation> calls) {
    return IntStream.range(1, calls.size())
        .allMatch(
            i ->
                history.process(calls.get(i).invoke()) == history.process(calls.get(0).invoke())
                    && calls.get(i - 1).end() < calls.get(i).invoke());
  }

  /** Checks successful operations, which are listed in each process's own order. */
  public void check(List<Operation> calls, FindingBuilder findings) {
    check(calls, false, findings);
  }

  private void check(List<Operation> calls, boolean sequential, FindingBuilder findings) {
    if (!sequential && analysis.realTime().isEmpty()) {
      findings.doubt("the history has no real-time order, as " + analysis.whyNoRealTime());
    }
    Map<Operation, Operation> larger =
        sequential
            ? Map.of()
            : analysis.realTime().map(time -> earlierAndLarger(calls, time)).orElse(Map.of());
    Map<Long, Operation> byNumber = new HashMap<>();
    Map<Integer, Operation> byProcess = new HashMap<>();
    for (Operation call : calls) {
      Operation same = byNumber.putIfAbsent(number(call), call);
      Operation earlier = larger.get(call);
      // Equal times are concurrent, but not within one process.
      Operation own = byProcess.put(analysis.history().process(call.invoke()), call);
      if (same != null) {
        findings.violation(() -> twice(same, call));
      } else if (earlier != null) {
        findings.violation(() -> backwards(earlier, call));
      } else if (own != null && number(own) > number(call) && own.end() < call.invoke()) {
        findings.violation(() -> backwards(own, call));
      }
    }
  }

  /** For each call that has one, an operation that had already returned a larger number. */
  private Map<Operation, Operation> earlierAndLarger(List<Operation> calls, RealTimeOrder time) {
    List<Operation> byCall = new ArrayList<>(calls);
    byCall.sort(Comparator.comparingLong(call -> time.at(call.invoke())));
    List<Operation> byReturn = new ArrayList<>(calls);
    byReturn.sort(Comparator.comparingLong(call -> time.at(call.end())));
    Map<Operation, Operation> found = new HashMap<>();
    int returned = 0;
    Operation largest = null;
    for (Operation call : byCall) {
      // This one has not returned before its own call, so the loop ends at it at the latest.
      while (time.at(byReturn.get(returned).end()) < time.at(call.invoke())) {
        Operation next = byReturn.get(returned++);
        largest = largest == null || number(next) > number(largest) ? next : largest;
      }
      if (largest != null && number(largest) > number(call)) {
        found.put(call, largest);
      }
    }
    return found;
  }

  private Violation twice(Operation first, Operation second) {
    String summary =
        "%s %s was given out twice, to %s and to %s"
            .formatted(noun, shown.apply(first), process(first), process(second));
    return new Violation(property, summary, new Witness.Events(List.of(first.end(), second.end())));
  }

  private Violation backwards(Operation first, Operation second) {
    String summary =
        "%ss went backwards: %s asked after %s had been given %s, and was given %s"
            .formatted(
                noun, process(second), process(first), shown.apply(first), shown.apply(second));
    List<Integer> events = List.of(first.end(), second.invoke(), second.end());
    return new Violation(property, summary, new Witness.Events(events));
  }

  private long number(Operation call) {
    return numbers.applyAsLong(call);
  }

  private String process(Operation call) {
    return Phrases.who(analysis.history(), call.invoke());
  }
}
