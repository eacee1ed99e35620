package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Operation.Outcome;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The property {@code progress}, Lamport's condition III: if every holder releases, every request
 * is granted. It can be judged only once the run has settled, or has gone without a fault or a
 * grant for as long as its end record allows.
 */
public final class Progress extends BuiltInProperty {
  public Progress() {
    super(
        "progress",
        "Once the faults have healed and the workload has ended, no live process still waits");
  }

  @Override
  public boolean isSafety() {
    return false;
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Ending ending = history.ending();
    if (ending.state() == Ending.State.CUT_SHORT) {
      return Finding.unknown("the history was cut short: it has a header but no end record");
    }
    for (LockLog lock : analysis.locks()) {
      for (Hold hold : lock.holds()) {
        if (hold.isOpen()) {
          return Finding.unknown(
              "the history ends while %s still holds %s"
                  .formatted(Phrases.who(history, hold.grant()), lock.name()));
        }
      }
    }
    List<Operation> waiting =
        analysis.operations().stream()
            .filter(call -> call.outcome() == Outcome.OPEN && !call.f().equals(Event.RELEASE))
            .toList();
    if (ending.state() == Ending.State.UNSETTLED) {
      waiting = waitingPastTimeout(analysis, waiting);
      if (waiting.isEmpty()) {
        return Finding.unknown("the history ends before the run had settled");
      }
    }
    if (!waiting.isEmpty()) {
      return Finding.violated(violation(analysis, waiting));
    }
    boolean served =
        analysis.locks().isEmpty()
            ? analysis.operations().stream().anyMatch(Operation::isOk)
            : analysis.hasGrant();
    return served ? Finding.holds() : Finding.untested("no request was ever granted");
  }

  /**
   * The calls that waited for the whole of the run's patience, with no fault and no grant to
   * anyone.
   */
  private static List<Operation> waitingPastTimeout(Analysis analysis, List<Operation> waiting) {
    History history = analysis.history();
    Long end = history.ending().time();
    Long patience = history.ending().patience();
    if (end == null || patience == null) {
      return List.of();
    }
    LongStream faults =
        history.faults().stream()
            .flatMap(placed -> Stream.of(placed.fault().time(), placed.fault().until()))
            .filter(Objects::nonNull)
            .mapToLong(Long::longValue);
    LongStream grants =
        analysis.operations().stream()
            .filter(call -> call.isOk() && !call.f().equals(Event.RENEW))
            .mapToLong(call -> history.time(call.end()));
    long quietSince = LongStream.concat(faults, grants).max().orElse(Long.MIN_VALUE);
    return waiting.stream()
        .filter(call -> history.time(call.invoke()) != History.ABSENT)
        .filter(call -> Math.max(quietSince, history.time(call.invoke())) <= end - patience)
        .toList();
  }

  private Violation violation(Analysis analysis, List<Operation> waiting) {
    History history = analysis.history();
    List<Witness.Wait> waits = new WaitDiagnosis(analysis).waits(waiting);
    Witness.Wait first = waits.get(0);
    Long patience = history.ending().patience();
    String fate =
        history.ending().state() == Ending.State.SETTLED || patience == null
            ? "waits for ever"
            : "still waits after " + Durations.format(patience) + " without a fault or a grant";
    String summary = Phrases.who(history, first.request()) + " " + fate + ": " + first.reason();
    return new Violation(name(), summary, new Witness.Waiting(waits));
  }
}
