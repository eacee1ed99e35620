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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads each field that the history format does not define as the key, as part of the process and
 * as the outcome. Only its values count, and never the meaning of its name.
 */
final class UnexplainedFields {
  // The format's other fields. A token that is no number is one of them.
  private static final Pattern OF_FORMAT =
      Pattern.compile(
          "(?i)(_?token|mode|state|final\\??|attempt|implied|generator|stampTime|physical|folded|compared)(\\..*)?");

  /** What a field may be, and the option that says so. */
  enum Role {
    PROCESS("part of the process", "process", ""),
    KEY("the key", "key", ""),
    VALUE("the value", "value", ""),
    OUTCOME("the outcome, and an ok a refusal", "event", " --event REFUSAL=fail");

    final String words;
    final String field;
    final String more;

    Role(String words, String field, String more) {
      this.words = words;
      this.field = field;
      this.more = more;
    }

    boolean isName() {
      return this == PROCESS || this == KEY;
    }
  }

  /** One field in one role. It is {@code joined} to a field of the format that has that role. */
  record Reading(String field, Role role, boolean joined, Supplier<Optional<History>> history) {
    @Override
    public String toString() {
      String option = FieldMapping.option(role.field, (joined ? role.field + "," : "") + field);
      return "if \"%s\" is %s (give %s%s)".formatted(field, role.words, option, role.more);
    }
  }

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
    fields.keySet().removeIf(OF_FORMAT.asMatchPredicate());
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
    List<Reading> readings = new ArrayList<>();
    Map<Operation, String> names = asNames(values);
    boolean onCalls = names.keySet().stream().anyMatch(call -> values.containsKey(call.invoke()));
    boolean isName =
        onCalls
            || names.keySet().stream()
                .anyMatch(call -> call.f().equals(Event.RELEASE) && values.containsKey(call.end()));
    if (Set.copyOf(names.values()).size() > 1
        && (isName || names.keySet().stream().anyMatch(call -> history.isImplied(call.invoke())))) {
      if (!analysis.locks().isEmpty() && !history.hasMessages()) {
        readings.add(
            new Reading(field, Role.PROCESS, true, () -> HistoryRewrites.byOwner(analysis, names)));
      }
      if (!LogConventions.define(field)) {
        boolean keyed = names.keySet().stream().anyMatch(call -> call.key() != null);
        readings.add(
            new Reading(field, Role.KEY, keyed, () -> HistoryRewrites.byKey(analysis, names)));
      }
    }
    if (!onCalls && !LogConventions.define(field)) {
      for (Predicate<Operation> refused : refusals(values, isName)) {
        readings.add(
            new Reading(
                field, Role.OUTCOME, false, () -> HistoryRewrites.failed(analysis, refused)));
      }
    }
    if (!LogConventions.define(field) && readsNothing) {
      readings.add(
          new Reading(field, Role.VALUE, false, () -> HistoryRewrites.withValues(analysis, field)));
    }
    return readings;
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
   * grants say, or saying nothing, or either of only two values.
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
        all.stream().filter(value -> value.isEmpty() || (all.size() == 2 && !isName)).map(Set::of);
    return Stream.concat(Stream.of(ofReleased), single)
        .filter(successes -> all.size() > 1 && !successes.containsAll(all))
        .map(
            successes ->
                refusable.and(call -> !successes.contains(values.getOrDefault(call.end(), ""))))
        .toList();
  }
}
