package dev.beforehand.checker;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Operation.Outcome;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.LogConventions;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs each completion with its call. A process may have one call open for each name and key. */
final class OperationPairer {
  private static final int MAX_ADVISED = 4;

  private record NameAndKey(String f, @Nullable String key) {}

  private final History history;
  private final List<Operation> operations = new ArrayList<>();
  // For each process, where its open calls stand in the list above, by name and key.
  private final List<Map<String, Map<@Nullable String, Integer>>> open = new ArrayList<>();
  private final Map<String, String> lowerCase = new HashMap<>();

  private OperationPairer(History history) {
    this.history = history;
    history.processes().forEach(process -> open.add(new HashMap<>(2)));
  }

  static List<Operation> operations(History history) {
    OperationPairer pairer = new OperationPairer(history);
    for (int event = 0; event < history.size(); event++) {
      switch (history.type(event)) {
        case INVOKE -> pairer.call(event);
        case OK -> pairer.complete(event, Outcome.OK);
        case FAIL -> pairer.complete(event, Outcome.FAIL);
        case INFO -> pairer.complete(event, Outcome.INFO);
        case CRASH, RESTART -> pairer.crash(event);
        default -> {}
      }
    }
    return Collections.unmodifiableList(pairer.operations);
  }

  private void call(int event) {
    NameAndKey slot = slot(event);
    if (slot.f().isEmpty()) {
      throw history.badInput(event, "an invoke needs \"f\", the name of its operation");
    }
    Integer earlier =
        open.get(history.process(event))
            .computeIfAbsent(slot.f(), f -> new LinkedHashMap<>(2))
            .put(slot.key(), operations.size());
    // A hold ends when release is called, so a log need not record that it returned.
    if (earlier != null && !slot.f().equals(Event.RELEASE)) {
      throw history.badInput(
          event,
          "process %s calls %s while its call at %s is still open%s"
              .formatted(
                  history.processName(event),
                  slot.f(),
                  history.location(operations.get(earlier).invoke()),
                  adviceOnTwoCallers(operations.get(earlier).invoke(), event)));
    }
    operations.add(new Operation(slot.f(), slot.key(), event, History.NONE, Outcome.OPEN));
  }

  /**
   * Names the fields that tell two calls of one process apart, and that its later events repeat.
   */
  private String adviceOnTwoCallers(int first, int second) {
    Map<String, Object> ofFirst = PlainValues.leaves(history.extra(first));
    Map<String, Object> differing = new LinkedHashMap<>(PlainValues.leaves(history.extra(second)));
    differing.entrySet().removeAll(ofFirst.entrySet());
    Set<String> repeated = new LinkedHashSet<>();
    for (int event = second + 1; event < history.size() && !differing.isEmpty(); event++) {
      if (history.process(event) == history.process(second)) {
        PlainValues.leaves(history.extra(event)).entrySet().stream()
            .filter(differing.entrySet()::contains)
            .forEach(field -> repeated.add(field.getKey()));
      }
    }
    List<String> processPaths =
        HistoryOrigin.of(history).mapping().fields().getOrDefault("process", List.of("process"));
    return (repeated.isEmpty() ? differing.keySet() : repeated)
        .stream()
            .filter(field -> !LogConventions.TIME.has(field))
            .map(
                field ->
                    "; if \"%s\" tells the callers apart, give %s%s"
                        .formatted(
                            field,
                            FieldMapping.option(
                                "process", String.join(",", processPaths) + "," + field),
                            LogConventions.define(field)
                                ? ""
                                : ", and if it names the lock, "
                                    + FieldMapping.option("key", field)))
            .limit(MAX_ADVISED)
            .collect(Collectors.joining());
  }

  private void complete(int event, Outcome outcome) {
    Map<String, Map<@Nullable String, Integer>> calls = open.get(history.process(event));
    NameAndKey slot = slot(event);
    Map<@Nullable String, Integer> named = calls.get(slot.f());
    Integer index = named == null ? null : named.remove(slot.key());
    if (index == null) {
      index = removeLooseMatch(event, slot, calls);
    }
    if (index != null) {
      end(index, event, outcome);
    } else if (outcome != Outcome.INFO) {
      // An info that completes nothing is a remark, as in Jepsen.
      throw history.badInput(
          event,
          "this %s%s has no invocation: process %s has no such call open"
              .formatted(
                  history.type(event),
                  slot.f().isEmpty() ? "" : " of " + slot.f(),
                  history.processName(event)));
    }
  }

  /** Logs often give the name or the key on one of the two records only. */
  private @Nullable Integer removeLooseMatch(
      int event, NameAndKey slot, Map<String, Map<@Nullable String, Integer>> calls) {
    List<NameAndKey> matches = new ArrayList<>();
    for (String f : slot.f().isEmpty() ? calls.keySet() : Set.of(slot.f())) {
      Set<@Nullable String> keys = calls.getOrDefault(f, Collections.emptyMap()).keySet();
      Stream<@Nullable String> fitting =
          slot.key() == null
              ? keys.stream().limit(2)
              : Stream.of(slot.key(), null).filter(keys::contains);
      fitting.forEach(key -> matches.add(new NameAndKey(f, key)));
    }
    if (matches.size() > 1) {
      throw history.badInput(
          event, "this completion fits several open calls; give its \"f\" and \"key\"");
    }
    return matches.isEmpty()
        ? null
        : requireNonNull(calls.get(matches.get(0).f())).remove(matches.get(0).key());
  }

  private void crash(int event) {
    Map<String, Map<@Nullable String, Integer>> calls = open.get(history.process(event));
    calls.values().stream()
        .flatMap(named -> named.values().stream())
        .forEach(index -> end(index, event, Outcome.CRASHED));
    calls.clear();
  }

  private void end(int index, int event, Outcome outcome) {
    Operation call = operations.get(index);
    String key = call.key() != null || outcome == Outcome.CRASHED ? call.key() : history.key(event);
    operations.set(index, new Operation(call.f(), key, call.invoke(), event, outcome));
  }

  private NameAndKey slot(int event) {
    String f = history.f(event);
    return new NameAndKey(
        f == null ? "" : lowerCase.computeIfAbsent(f, name -> name.toLowerCase(Locale.ROOT)),
        history.key(event));
  }
}
