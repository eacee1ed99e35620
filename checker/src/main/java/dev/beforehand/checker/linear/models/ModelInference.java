package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.Models;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the names of a history's operations whether to check linearizability, and with which
 * built-in model.
 */
public final class ModelInference {
  private static final Set<String> OF_OTHER_PROPERTIES =
      Set.of(Event.ACQUIRE, Event.RELEASE, Event.STAMP);

  private ModelInference() {}

  /** Whether linearizability is what the history's operations are there for. */
  public static boolean applies(Analysis analysis) {
    History history = analysis.history();
    Set<String> names = new HashSet<>();
    analysis.operations().forEach(operation -> names.add(operation.f()));
    if (names.isEmpty() || history.isFromJepsen()) {
      return !names.isEmpty();
    }
    if (!Collections.disjoint(names, OF_OTHER_PROPERTIES)) {
      return false;
    }
    boolean onlyOperations = !history.hasMessages() && history.stampKind().isEmpty();
    return onlyOperations || (firstModelWith(names).isPresent() && analysis.realTime().isPresent());
  }

  /**
   * The model that knows all the operations, of which there must be one at least.
   *
   * @throws InputException if there is none, or if the choice would decide the verdict
   */
  public static Model<?, ?> model(Analysis analysis, @Nullable Object initial) {
    History history = analysis.history();
    Set<String> seen = new LinkedHashSet<>();
    for (Operation operation : analysis.operations()) {
      if (seen.add(operation.f()) && firstModelWith(seen).isEmpty()) {
        String unknown =
            TextFormat.plural(seen.size(), "operation") + " " + String.join(", ", seen);
        throw history.badInput(
            operation.invoke(),
            "no built-in model has the %s; give --model a class of your own, or one of %s"
                .formatted(unknown, String.join(", ", Models.names())));
      }
    }
    BuiltInModel<?, ?> model = firstModelWith(seen).orElseThrow();
    if (model instanceof MutexModel) {
      LockUsage usage = LockUsage.of(analysis);
      if (usage.reentrantAcquire() != null && usage.foreignRelease() == null) {
        throw history.badInput(
            usage.reentrantAcquire().invoke(),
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
  public static void requirePlainValues(Analysis analysis) {
    History history = analysis.history();
    Operation example = null;
    for (Operation operation : analysis.operations()) {
      if (!(history.value(operation.invoke()) instanceof List<?> pair) || pair.size() != 2) {
        return;
      }
      boolean wrapped =
          operation.f().equals("cas")
              ? pair.get(1) instanceof List && !(pair.get(0) instanceof List)
              : pair.get(1) == null;
      if (example == null && pair.get(0) != null && wrapped) {
        example = operation;
      }
    }
    if (example != null) {
      throw history.badInput(
          example.invoke(),
          "every value is a pair such as %s, like Jepsen's independent keys; give --independent"
              .formatted(ValueLabels.value(history.value(example.invoke()))));
    }
  }

  private static Optional<BuiltInModel<?, ?>> firstModelWith(Set<String> names) {
    return BuiltInModel.all(null).stream()
        .filter(model -> model.operations.containsAll(names))
        .findFirst();
  }
}
