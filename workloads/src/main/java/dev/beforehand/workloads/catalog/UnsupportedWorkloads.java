package dev.beforehand.workloads.catalog;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.PlainValues;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Maelstrom's and Jepsen's workloads that Beforehand lacks, so that it can refuse them by name. */
final class UnsupportedWorkloads {

  private static final Set<String> OF_MAELSTROM =
      Set.of("kafka", "txn-rw-register", "txn-list-append");

  private UnsupportedWorkloads() {}

  static void refuse(String name) {
    String plain = name.strip().toLowerCase(Locale.ROOT);
    if (OF_MAELSTROM.contains(plain)) {
      throw new InputException(
          "Beforehand does not run or judge the workload %s; use Maelstrom for it"
              .formatted(plain));
    }
  }

  /** The refusal of a history whose operations name such a workload. */
  static Optional<String> recognize(Analysis analysis) {
    Set<String> names =
        analysis.operations().stream().map(Operation::f).collect(Collectors.toSet());
    return Optional.ofNullable(nameOf(names, analysis.history()))
        .map(
            name ->
                "there is no model for this workload (%s); judge it with Jepsen or Maelstrom"
                    .formatted(name));
  }

  private static @Nullable String nameOf(Set<String> operations, History history) {
    if (operations.containsAll(Set.of("send", "poll"))) {
      return "kafka";
    }
    if (operations.equals(Set.of("append", Event.READ))
        || (operations.contains("txn")
            && IntStream.range(0, history.size())
                .anyMatch(
                    event -> PlainValues.json(history.value(event)).contains("[\"append\",")))) {
      return "list-append";
    }
    return operations.contains("transfer")
        ? "bank"
        : operations.contains("enqueue") ? "queue" : null;
  }
}
