package dev.beforehand.checker.clocks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.StampFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The property {@code monotonic}: each generator's ids rise. A call's generator is its field {@code
 * generator}, or else its key, or else its process.
 */
public final class Monotonic extends BuiltInProperty {
  static final String GENERATE = "generate";

  public Monotonic() {
    super(
        "monotonic",
        "An id that is asked for after another was returned by the same generator is larger",
        GENERATE,
        Event.STAMP);
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Map<Object, List<Operation>> byGenerator = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      if (call.isOk() && judges(call.f())) {
        byGenerator.computeIfAbsent(generator(history, call), any -> new ArrayList<>()).add(call);
      }
    }
    byGenerator.values().removeIf(calls -> calls.size() < 2);
    return byGenerator.isEmpty()
        ? Finding.untested("no generator gave out two ids")
        : MonotonicNumbers.ofValues(analysis, name(), "id", byGenerator.values());
  }

  private static Object generator(History history, Operation call) {
    return Stream.of(
            history.extra(call.invoke()).get(StampFields.GENERATOR),
            history.extra(call.end()).get(StampFields.GENERATOR),
            call.key())
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(history.processName(call.invoke()));
  }
}
