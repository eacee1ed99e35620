package dev.beforehand.workloads.calls;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Judges a history by a {@link CallListProperty}. */
final class HistoryJudge {

  private final CallListProperty property;
  private final Analysis analysis;
  private final History history;
  private final boolean marksFinalReads;

  HistoryJudge(CallListProperty property, Analysis analysis) {
    this.property = property;
    this.analysis = analysis;
    this.history = analysis.history();
    this.marksFinalReads =
        history.isFromRuntime()
            || analysis.operations().stream().anyMatch(call -> call.isFinal(history));
  }

  Finding finding() {
    Map<Optional<String>, List<Operation>> byKey = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      if (property.judges(call.f())) {
        byKey.computeIfAbsent(Optional.ofNullable(call.key()), any -> new ArrayList<>()).add(call);
      } else if (!history.isFromRuntime() && call.outcome() != Operation.Outcome.FAIL) {
        // It may have changed what the reads return.
        return Finding.unknown(
            "it has no rule for the operation %s (%s); is this the history's workload?"
                .formatted(RecordedCall.show(call.f()), history.location(call.invoke())));
      }
    }
    if (analysis.mayLackEvents()) {
      return Finding.unknown(
          "the history was cut short, and the verdict may rest on the lost part");
    }
    if (property.needsRealTime() && !byKey.isEmpty() && analysis.realTime().isEmpty()) {
      return Finding.unknown("it needs the order in real time, but " + analysis.whyNoRealTime());
    }
    Finding verdict = Finding.untested("no operation that it judges was called");
    for (Map.Entry<Optional<String>, List<Operation>> one : byKey.entrySet()) {
      Finding finding = judge(one.getValue(), one.getKey(), byKey.size() == 1);
      if (finding.verdict() == Verdict.VIOLATED) {
        return finding;
      }
      // A key that was not put to the test says nothing against the others.
      if (verdict.kind() == Finding.Kind.UNTESTED
          || (finding.verdict() == Verdict.UNKNOWN && finding.kind() != Finding.Kind.UNTESTED)) {
        verdict = finding;
      }
    }
    return verdict;
  }

  private Finding judge(List<Operation> operations, Optional<String> key, boolean isOnlyKey) {
    List<RecordedCall> calls = calls(operations);
    boolean settled = history.ending().state() == Ending.State.SETTLED;
    Finding finding = property.judge(calls, settled);
    String place = key.map(name -> "under the key " + RecordedCall.show(name) + ", ").orElse("");
    if (finding.verdict() == Verdict.VIOLATED) {
      Violation found = finding.violations().get(0);
      String summary =
          place + found.summary() + new NearbyFaults(history, found.witness().culprits()).clause();
      return Finding.violated(new Violation(found.property(), summary, found.witness()));
    }
    if (!settled && !property.isSafety()) {
      return Finding.untested("it is judged at the end of a run, and the run did not come to rest");
    }
    if (!isOnlyKey && !property.isSafety() && hasUnreadUpdate(calls)) {
      // The other keys cannot show that this one lost nothing.
      return Finding.unknown(place + finding.reason());
    }
    String figures =
        finding.verdict() == Verdict.HOLDS && isOnlyKey ? property.measure(history, calls) : "";
    return figures.isEmpty() ? finding : Finding.measured(figures);
  }

  private static boolean hasUnreadUpdate(List<RecordedCall> calls) {
    return calls.stream().anyMatch(call -> call.isOk() && !call.isRead())
        && CallListProperty.withoutFinalRead(calls).isPresent();
  }

  private List<RecordedCall> calls(List<Operation> operations) {
    Set<Operation> unmarked =
        marksFinalReads ? Set.of() : property.unmarkedFinalCalls(analysis, operations);
    IntToLongFunction instant =
        property.needsRealTime() ? analysis.realTime().orElseThrow()::at : event -> 0;
    List<RecordedCall> calls = new ArrayList<>(operations.size());
    for (Operation operation : operations) {
      RecordedCall call =
          recorded(operation, operation.isFinal(history) || unmarked.contains(operation), instant);
      if (call.isRead() && !history.isFromRuntime()) {
        requirePlainRead(operation);
      }
      try {
        property.requireWellFormed(call);
      } catch (IllegalArgumentException e) {
        throw history.badInput(
            call.isRead() ? call.end() : call.invoke(), property.name() + ": " + e.getMessage());
      }
      calls.add(call);
    }
    return calls;
  }

  /** Refuses a read whose result would be taken for what it is not. */
  private void requirePlainRead(Operation read) {
    if (history.value(read.invoke()) instanceof List<?> pair
        && pair.size() == 2
        && pair.get(1) == null) {
      throw history.badInput(
          read.invoke(), "the values look like [key value] pairs; give --independent");
    }
    if (property.needsOrderedReads()
        && read.isOk()
        && history.value(read.end()) instanceof Set<?> set
        && set.size() > 1) {
      throw history.badInput(
          read.end(), property.name() + ": an ok of read needs a list, as a set has no order");
    }
  }

  private RecordedCall recorded(Operation call, boolean isFinal, IntToLongFunction instant) {
    int end = call.end() == History.NONE ? call.invoke() : call.end();
    Object result = call.isOk() ? plain(history.value(end)) : null;
    Object argument = plain(history.value(call.invoke()));
    return new RecordedCall(
        history.processName(call.invoke()),
        history.extra(call.invoke()).get(Event.NODE),
        call.f(),
        // Some of Jepsen's clients choose the value, and give it only in the completion.
        argument == null && history.isFromJepsen() ? plain(history.value(end)) : argument,
        switch (call.outcome()) {
          case OK -> EventType.OK;
          case FAIL -> EventType.FAIL;
          default -> EventType.INFO;
        },
        result,
        isFinal && call.f().equals(Event.READ),
        call.invoke(),
        end,
        instant.applyAsLong(call.invoke()),
        instant.applyAsLong(end));
  }

  /** Reads are most of a history, so a list of integers is not copied. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Collection<?> items && items.stream().allMatch(Long.class::isInstance)) {
      return items instanceof List ? items : List.copyOf(items);
    }
    return PlainValues.plain(value);
  }
}
