package dev.beforehand.checker.services;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The property {@code same-as-uncut}, which needs no model. The history has one {@code operation}
 * with no fault on the key {@code reference}, between two reads, and one on the key {@code target},
 * with reads after it.
 */
public final class SameAsUncut extends BuiltInProperty {
  public SameAsUncut() {
    super(
        "same-as-uncut",
        "A call that returns has the result and effect of one with no fault, and one that throws has that effect or none",
        Event.OPERATION,
        Event.READ);
  }

  @Override
  public Finding check(Analysis analysis) {
    Operation uncut =
        calls(analysis, Event.OPERATION, Event.REFERENCE)
            .filter(SameAsUncut::hasAnswer)
            .findFirst()
            .orElse(null);
    Operation struck =
        calls(analysis, Event.OPERATION, Event.TARGET)
            .filter(call -> call.end() != History.NONE)
            .findFirst()
            .orElse(null);
    if (uncut == null || struck == null) {
      return Finding.untested("there is no operation on each of the keys reference and target");
    }
    Optional<Operation> before =
        reads(analysis, Event.REFERENCE).filter(read -> read.end() < uncut.invoke()).findFirst();
    Optional<Operation> after =
        reads(analysis, Event.REFERENCE).filter(read -> read.invoke() > uncut.end()).findFirst();
    Optional<Operation> state =
        reads(analysis, Event.TARGET)
            .filter(read -> read.invoke() > struck.end())
            .reduce((first, last) -> last);
    if (before.isEmpty() || after.isEmpty() || state.isEmpty()) {
      return Finding.unknown("the state was not read around each operation");
    }
    History history = analysis.history();
    boolean noEffect = answer(history, state.get()).equals(answer(history, before.get()));
    boolean sameEffect = answer(history, state.get()).equals(answer(history, after.get()));
    boolean right =
        !hasAnswer(struck)
            ? noEffect || sameEffect
            : answer(history, struck).equals(answer(history, uncut))
                ? sameEffect
                : !struck.isOk() && noEffect;
    if (right && answer(history, before.get()).equals(answer(history, after.get()))) {
      String unseen = "with no fault the call leaves the state as it was";
      return uncut.isOk() && history.value(uncut.end()) == null
          ? Finding.untested(unseen + " and returns nothing; read the state that it changes")
          : Finding.nearMiss("but only its result was compared: " + unseen);
    }
    if (right) {
      return Finding.holds();
    }
    String summary =
        "the call %s and left the state %s, but with no fault it %s and takes the state from %s to %s"
            .formatted(
                !hasAnswer(struck)
                    ? "did not return"
                    : struck.isOk() ? "returned " + shown(history, struck) : "failed",
                shown(history, state.get()),
                uncut.isOk() ? "returns " + shown(history, uncut) : "fails",
                shown(history, before.get()),
                shown(history, after.get()));
    return Finding.violated(
        new Violation(
            name(),
            summary,
            new Witness.Events(
                List.of(uncut.end(), after.get().end(), struck.end(), state.get().end()))));
  }

  private static Stream<Operation> calls(Analysis analysis, String f, String key) {
    return analysis.operations().stream()
        .filter(call -> call.f().equals(f) && key.equals(call.key()));
  }

  private static Stream<Operation> reads(Analysis analysis, String key) {
    return calls(analysis, Event.READ, key).filter(SameAsUncut::hasAnswer);
  }

  private static boolean hasAnswer(Operation call) {
    return call.isOk() || call.outcome() == Operation.Outcome.FAIL;
  }

  /** What two calls that had the same answer have in common. */
  private static String answer(History history, Operation call) {
    return call.isOk() ? PlainValues.json(history.value(call.end())) : "failed";
  }

  private static String shown(History history, Operation call) {
    return TextFormat.clip(Phrases.value(history.value(call.end())), Phrases.MAX_NAME);
  }
}
