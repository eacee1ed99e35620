package dev.beforehand.checker.linear;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out which model a history's operations name. */
final class Inference {
  private static final Set<String> OF_OTHER_PROPERTIES =
      Set.of(Event.ACQUIRE, Event.RELEASE, Event.STAMP);

  private Inference() {}

  /** Whether linearizability is what the history's operations are there for. */
  static boolean applies(Analysis analysis) {
    History history = analysis.history();
    Set<String> names = names(analysis);
    if (names.isEmpty() || history.isFromJepsen()) {
      return !names.isEmpty();
    }
    if (!Collections.disjoint(names, OF_OTHER_PROPERTIES)) {
      return false;
    }
    boolean onlyOperations = !history.hasMessages() && history.stampKind().isEmpty();
    return onlyOperations || (knowing(names).isPresent() && analysis.realTime().isPresent());
  }

  /**
   * The model that knows all the operations, of which there must be one at least.
   *
   * @throws InputException if there is none, or if the choice would decide the verdict
   */
  static Model<?, ?> model(Analysis analysis, @Nullable Object initial) {
    Set<String> seen = new LinkedHashSet<>();
    for (Operation operation : analysis.operations()) {
      if (seen.add(operation.f()) && knowing(seen).isEmpty()) {
        throw analysis
            .history()
            .badInput(
                operation.invoke(),
                "no built-in model has the operation%s %s; give --model a class of your own, or one of %s"
                    .formatted(
                        seen.size() == 1 ? "" : "s",
                        String.join(", ", seen),
                        String.join(", ", Models.names())));
      }
    }
    BuiltIn<?, ?> model = knowing(seen).orElseThrow();
    if (model instanceof Mutex) {
      LockHabits habits = LockHabits.of(analysis);
      if (habits.reentry() != null && habits.handover() == null) {
        throw analysis
            .history()
            .badInput(
                habits.reentry().invoke(),
                "this process takes a lock that it already holds; give --model reentrant-mutex if"
                    + " it may, and mutex or owned-mutex if not");
      }
    }
    return Models.named(model.name(), initial);
  }

  /**
   * Refuses values that look like Jepsen's independent keys. Taken for plain values, they would
   * give a false violation.
   */
  static void requirePlainValues(Analysis analysis) {
    History history = analysis.history();
    Operation telling = null;
    for (Operation operation : analysis.operations()) {
      if (!(history.value(operation.invoke()) instanceof List<?> pair) || pair.size() != 2) {
        return;
      }
      boolean wrapped =
          operation.f().equals("cas")
              ? pair.get(1) instanceof List && !(pair.get(0) instanceof List)
              : pair.get(1) == null;
      if (telling == null && pair.get(0) != null && wrapped) {
        telling = operation;
      }
    }
    if (telling != null) {
      throw history.badInput(
          telling.invoke(),
          "every value is a pair such as %s, like Jepsen's independent keys; give --independent"
              .formatted(Words.value(history.value(telling.invoke()))));
    }
  }

  private static Set<String> names(Analysis analysis) {
    Set<String> names = new HashSet<>();
    analysis.operations().forEach(operation -> names.add(operation.f()));
    return names;
  }

  private static Optional<BuiltIn<?, ?>> knowing(Set<String> names) {
    return Models.all(null).stream()
        .filter(model -> model.operations.containsAll(names))
        .findFirst();
  }
}
