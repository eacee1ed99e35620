package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LogConventions;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads each field that the history format does not define as the key, as part of the process and
 * as the outcome. Only its values count, and never the meaning of its name.
 */
final class UnexplainedFields {
  /** What a field may be. The clause takes its name, and the option that maps it. */
  enum Role {
    PROCESS("if \"%s\" is part of the process (give %s)"),
    KEY("if \"%s\" is the key (give %s)"),
    VALUE("if \"%s\" is the value (give %s)"),
    EVENT("if \"%s\" is the outcome, and an ok a refusal (give %s --event REFUSAL=fail)");

    final String clause;

    Role(String clause) {
      this.clause = clause;
    }
  }

  record Reading(Role role, String clause, Supplier<Optional<History>> history) {}

  private final Analysis analysis;
  private final History history;
  private final boolean readsNothing;
  // For each field, its value in each event that has it.
  private final Map<String, Map<Integer, String>> fields = new LinkedHashMap<>();

  UnexplainedFields(Analysis analysis) {
    this.analysis = analysis;
    history = analysis.history();
    for (Operation call : analysis.operations()) {
      HistoryRewrites.records(history, call)
          .forEach(event -> collect(call, history.event(event), event));
    }
    readsNothing =
        analysis.locks().isEmpty()
            && analysis.operations().stream()
                .filter(call -> call.isOk() && history.value(call.invoke()) == null)
                .map(call -> history.value(call.end()) == null)
                .reduce(Boolean::logicalAnd)
                .orElse(false);
    fields.keySet().removeIf(Event::isExtraOfFormat);
  }

  Set<String> names() {
    return fields.keySet();
  }

  private void collect(Operation call, Event event, int id) {
    Map<String, Object> leaves = new LinkedHashMap<>(PlainValues.leaves(event.extra()));
    leaves.compute("message", (name, other) -> event.message());
    // The format gives no meaning to a lock's value, to the parts of one, or to an update's reply.
    Object argument = history.value(call.invoke());
    if (event.value() != null
        && !Event.SESSION.equals(event.value())
        && (call.isOfLock()
            || argument instanceof Map
            || (argument != null && event.value() instanceof Boolean))) {
      leaves.putAll(PlainValues.leaves(Map.of("value", event.value())));
    }
    leaves.forEach(
        (name, value) ->
            fields.computeIfAbsent(name, any -> new HashMap<>()).put(id, PlainValues.text(value)));
  }

  /** The readings of one field in which the calls, completions and releases still fit together. */
  List<Reading> readings(String field) {
    Map<Integer, String> values = fields.getOrDefault(field, Map.of());
    Map<Operation, String> names = asNames(values);
    Set<Operation> calls = names.keySet();
    boolean onCalls = calls.stream().anyMatch(call -> values.containsKey(call.invoke()));
    boolean recurs =
        analysis.operations().stream()
            .anyMatch(
                call ->
                    values.containsKey(
                        call.f().equals(Event.RELEASE) && history.isImplied(call.invoke())
                            ? call.end()
                            : call.invoke()));
    boolean isName =
        Set.copyOf(names.values()).size() > 1
            && (recurs || calls.stream().anyMatch(call -> history.isImplied(call.invoke())));
    List<Reading> readings = new ArrayList<>();
    if (isName && !analysis.locks().isEmpty() && !history.hasMessages()) {
      readings.add(
          reading(Role.PROCESS, field, true, () -> HistoryRewrites.byOwner(analysis, names)));
    }
    if (LogConventions.define(field)) {
      return readings;
    }
    if (isName) {
      boolean keyed = calls.stream().anyMatch(call -> call.key() != null);
      readings.add(reading(Role.KEY, field, keyed, () -> HistoryRewrites.byKey(analysis, names)));
    }
    // What is known at the call is no outcome, and nor is a number or date that no two lines share.
    boolean counts =
        recurs
            && Set.copyOf(values.values()).size() == values.size()
            && values.values().stream().allMatch(value -> value.matches("\\d.*"));
    if (!onCalls && !counts) {
      for (Predicate<Operation> refused : refusals(values, isName && recurs)) {
        readings.add(
            reading(Role.EVENT, field, false, () -> HistoryRewrites.failed(analysis, refused)));
      }
    }
    if (readsNothing && !counts) {
      readings.add(
          reading(Role.VALUE, field, false, () -> HistoryRewrites.withValues(analysis, field)));
    }
    return readings;
  }

  /** The field may be {@code joined} to the one that has its role already. */
  private static Reading reading(
      Role role, String field, boolean joined, Supplier<Optional<History>> history) {
    String own = role.name().toLowerCase(Locale.ROOT);
    String option = FieldMapping.option(own, joined ? own + "," + field : field);
    return new Reading(role, role.clause.formatted(field, option), history);
  }

  /**
   * The field's value for each operation, or none if it cannot be a name: it changes during a call,
   * or half the releases have one that their process did not acquire.
   */
  private Map<Operation, String> asNames(Map<Integer, String> values) {
    Map<Operation, String> names = new HashMap<>();
    Map<String, List<String>> held = new HashMap<>();
    long fitting = 0;
    long strange = 0;
    for (Operation call : analysis.operations()) {
      String name = values.getOrDefault(call.invoke(), values.getOrDefault(call.end(), ""));
      if (!name.equals(values.getOrDefault(call.end(), name))
          || (analysis.locks().isEmpty() && !values.containsKey(call.invoke()) && name.isEmpty())) {
        return Map.of();
      }
      List<String> own =
          held.computeIfAbsent(HistoryRewrites.holder(history, call), any -> new ArrayList<>());
      if (call.f().equals(Event.ACQUIRE) && call.isOk()) {
        own.add(name);
      } else if (call.f().equals(Event.RELEASE) && !own.isEmpty()) {
        int place = name.isEmpty() ? own.size() - 1 : own.lastIndexOf(name);
        fitting += place < 0 ? 0 : 1;
        strange += place < 0 ? 1 : 0;
        name = place < 0 ? name : own.remove(place);
      }
      names.put(call, name);
    }
    return strange > 0 && strange >= fitting ? Map.of() : names;
  }

  /**
   * The ways in which the field may tell that an ok was a refusal. Success may be what the released
   * grants say, or saying nothing, or either of only two words.
   */
  private List<Predicate<Operation>> refusals(Map<Integer, String> values, boolean isName) {
    Predicate<Operation> refusable =
        call -> call.isOk() && !List.of(Event.RELEASE, Event.READ, "get").contains(call.f());
    Set<Operation> unreleased = HistoryRewrites.unreleased(analysis).keySet();
    Set<String> all = new HashSet<>();
    Set<String> ofReleased = new HashSet<>();
    for (Operation call : analysis.operations().stream().filter(refusable).toList()) {
      all.add(values.getOrDefault(call.end(), ""));
      if (!unreleased.contains(call)) {
        ofReleased.add(values.getOrDefault(call.end(), ""));
      }
    }
    Stream<Set<String>> single =
        all.stream()
            .filter(
                value -> value.isEmpty() || (all.size() == 2 && !isName && !value.contains(" ")))
            .map(Set::of);
    return Stream.concat(Stream.of(ofReleased), single)
        .filter(successes -> all.size() > 1 && !successes.containsAll(all))
        .map(
            successes ->
                refusable.and(call -> !successes.contains(values.getOrDefault(call.end(), ""))))
        .toList();
  }
}
