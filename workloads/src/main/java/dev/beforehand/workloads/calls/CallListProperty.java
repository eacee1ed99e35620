package dev.beforehand.workloads.calls;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A property that is a function of the list of calls. A history is judged in one go, each key
 * apart. The model checker remembers the calls so far, and has the same function judge them.
 */
public abstract class CallListProperty implements Monitor<List<CallEvent>> {

  private final String name;
  private final String description;
  private final Set<String> operations;

  protected CallListProperty(String name, String description, String... operations) {
    this.name = name;
    this.description = description;
    this.operations = Set.of(operations);
  }

  /**
   * Judges the calls on one key. Each process's are in its order.
   *
   * @param settled whether the run is over, so that its final reads had to be complete
   */
  protected abstract Finding judge(List<RecordedCall> calls, boolean settled);

  /**
   * Refuses a recorded call whose values are not of this workload.
   *
   * @throws IllegalArgumentException with the message for the user
   */
  protected void requireWellFormed(RecordedCall call) {}

  /**
   * Whether the verdict can depend on this event of a call that is not final, so that the model
   * checker must remember it.
   */
  protected boolean matters(CallEvent event) {
    return true;
  }

  /** Whether it needs to know which calls of different processes came before the final ones. */
  protected boolean needsRealTime() {
    return usesOrder();
  }

  /** Whether the order of the elements of a read means something. */
  protected boolean needsOrderedReads() {
    return false;
  }

  /** The final calls of a history that marks none. */
  protected Set<Operation> unmarkedFinalCalls(Analysis analysis, List<Operation> calls) {
    return UnmarkedFinalReads.afterSilence(analysis.history(), calls);
  }

  /** What a history that keeps the property shows besides, as a clause, or nothing. */
  protected String measure(History history, List<RecordedCall> calls) {
    return "";
  }

  /** A violation that these events show. A report names the fault that was on at the first. */
  protected final Finding violated(String summary, List<Integer> events) {
    return Finding.violated(
        new Violation(name, summary, new Witness.Events(events.stream().distinct().toList())));
  }

  /** The finding of a run in which no final read succeeded, if it is one. */
  protected static Optional<Finding> withoutFinalRead(List<RecordedCall> calls) {
    List<RecordedCall> reads = calls.stream().filter(RecordedCall::isFinal).toList();
    if (reads.stream().anyMatch(RecordedCall::isOk)) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.untested(
            reads.isEmpty()
                ? "there is no final read, which a history marks with \"final\":true"
                : "no final read succeeded, of " + TextFormat.number(reads.size())));
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public final boolean judges(String operation) {
    return operations.contains(operation);
  }

  @Override
  public boolean usesOrder() {
    return false;
  }

  @Override
  public final Finding check(Analysis analysis) {
    return new HistoryJudge(this, analysis).finding();
  }

  @Override
  public final List<CallEvent> initial() {
    return List.of();
  }

  /** Where order does not matter, runs that differ only in it before the final calls are alike. */
  @Override
  public final List<CallEvent> step(List<CallEvent> events, CallEvent event) {
    if (!event.isFinal() && !matters(event)) {
      return events;
    }
    List<CallEvent> more = new ArrayList<>(events);
    more.add(event);
    if (!usesOrder()) {
      more.sort(
          Comparator.comparing(CallEvent::isFinal)
              .thenComparing(any -> any.isFinal() ? "" : any.process()));
    }
    return List.copyOf(more);
  }

  @Override
  public final Optional<String> violation(List<CallEvent> events, boolean settled) {
    return judge(paired(events), settled).violations().stream().map(Violation::summary).findFirst();
  }

  @Override
  public final Optional<String> whyUntested(List<CallEvent> events) {
    return Optional.of(judge(paired(events), true))
        .filter(finding -> finding.verdict() == Verdict.UNKNOWN)
        .map(Finding::reason);
  }

  /** The calls of these events. An end whose invocation did not matter stands for both. */
  private static List<RecordedCall> paired(List<CallEvent> events) {
    Map<String, Integer> open = new HashMap<>();
    Map<Integer, RecordedCall> calls = new TreeMap<>();
    for (int place = 0; place < events.size(); place++) {
      CallEvent event = events.get(place);
      int invoke = Objects.requireNonNullElse(open.remove(event.process()), place);
      boolean isOpen = event.type() == EventType.INVOKE;
      if (isOpen) {
        invoke = place;
        open.put(event.process(), place);
      }
      calls.put(
          invoke,
          new RecordedCall(
              event.process(),
              null,
              event.f(),
              event.argument(),
              isOpen ? EventType.INFO : event.type(),
              event.result(),
              event.isFinal(),
              invoke,
              place,
              invoke,
              place));
    }
    return List.copyOf(calls.values());
  }
}
