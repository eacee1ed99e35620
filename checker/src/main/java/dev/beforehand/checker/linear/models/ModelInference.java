package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.PropertySource;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JepsenClients;
import dev.beforehand.histories.util.TextFormat;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
      return !Set.of(Event.STAMP).containsAll(names);
    }
    if (!Collections.disjoint(names, OF_OTHER_PROPERTIES)) {
      return false;
    }
    boolean onlyOperations = !history.hasMessages() && history.stampKind().isEmpty();
    return onlyOperations || (firstScopeWith(names).isPresent() && analysis.realTime().isPresent());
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
      if ((seen.add(operation.f()) && firstScopeWith(seen).isEmpty())
          || appendsToList(history, operation)) {
        throw history.badInput(operation.invoke(), refusal(analysis, seen));
      }
    }
    BuiltInModel<?, ?> model = firstScopeWith(seen).orElseThrow();
    if (model instanceof RegisterModel && hasVersions(analysis)) {
      return Models.named(VersionedRegisterModel.NAME, initial);
    }
    if (model instanceof MutexModel) {
      LockUsage usage = LockUsage.of(analysis);
      if (usage.reentrantAcquire() != null && usage.foreignRelease() == null) {
        throw history.badInput(
            usage.reentrantAcquire().invoke(),
            "this process takes a lock that it already holds; give --model reentrant-mutex if"
                + " it may, mutex or owned-mutex if not, and --permits if it is a semaphore");
      }
      if (namesOwners(analysis)) {
        return Models.named("owned-mutex", initial);
      }
    }
    return Models.named(model.name(), initial);
  }

  private static boolean appendsToList(History history, Operation operation) {
    return operation.f().equals("txn")
        && history.value(operation.invoke()) instanceof List<?> steps
        && steps.stream()
            .anyMatch(
                step ->
                    step instanceof List<?> parts
                        && !parts.isEmpty()
                        && "append".equals(parts.get(0)));
  }

  private static String refusal(Analysis analysis, Set<String> seen) {
    History history = analysis.history();
    Set<String> names =
        analysis.operations().stream().map(Operation::f).collect(Collectors.toSet());
    boolean lists = analysis.operations().stream().anyMatch(call -> appendsToList(history, call));
    Optional<String> advice =
        PropertySource.all().flatMap(source -> source.advice(analysis).stream()).findFirst();
    if (advice.isPresent()) {
      return advice.get() + ", or give --model a class of your own";
    }
    return "there is no model for this workload: no built-in model has the %s; %sgive --model a class of your own, or one of %s"
        .formatted(
            lists
                ? "step append in a txn"
                : TextFormat.plural(seen.size(), "operation") + " " + String.join(", ", seen),
            names.stream().anyMatch(name -> name.contains("lock") || name.contains("acq"))
                ? "a lock's operations are named acquire and release; "
                : "",
            String.join(", ", Models.names()));
  }

  /** Whether each call has a place for a version, as {@code [nil value]}, that an ok fills in. */
  private static boolean hasVersions(Analysis analysis) {
    History history = analysis.history();
    boolean filled = false;
    for (Operation call : analysis.operations()) {
      Object argument = history.value(call.invoke());
      if (argument == null && call.f().equals(Event.READ)) {
        continue;
      }
      if (!(argument instanceof List<?> pair) || pair.size() != 2 || pair.get(0) != null) {
        return false;
      }
      filled |=
          call.f().equals("cas")
              ? pair.get(1) instanceof List
              : call.isOk()
                  && history.value(call.end()) instanceof List<?> result
                  && result.size() == 2
                  && result.get(0) != null;
    }
    return filled;
  }

  /** Whether each call that may have happened is of a client that the history names as an owner. */
  private static boolean namesOwners(Analysis analysis) {
    History history = analysis.history();
    Set<@Nullable String> clients = new HashSet<>();
    analysis.operations().stream()
        .filter(Operation::isOk)
        .forEach(call -> clients.add(JepsenClients.client(history, call.end())));
    return !clients.contains(null)
        && !clients.isEmpty()
        && analysis.operations().stream()
            .allMatch(
                call ->
                    call.outcome() == Operation.Outcome.FAIL
                        || clients.contains(history.processName(call.invoke())));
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

  private static Optional<BuiltInModel<?, ?>> firstScopeWith(Set<String> names) {
    return BuiltInModel.all(null).stream()
        .filter(model -> model.operations.containsAll(names))
        .findFirst();
  }
}
