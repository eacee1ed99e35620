package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LogConventions;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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

  private static final int MAX_OUTCOMES = 4;
  private static final Pattern WORD = Pattern.compile("(?U)\\w++(?:[-./:@]\\w++)*+");
  // A word with a digit, such as a duration or an id.
  private static final Pattern NUMBERED = Pattern.compile("(?<!\\S)[^\\s\\d]*+\\d\\S*+");

  private final Analysis analysis;
  private final History history;
  private final boolean readsNothing;
  // For each field, its value in each event that has it.
  private final Map<String, Map<Integer, String>> fields = new LinkedHashMap<>();

  UnexplainedFields(Analysis analysis) {
    this.analysis = analysis;
    history = analysis.history();
    HistoryRewrites.<Operation>byRecord(analysis, call -> call).forEach(this::collect);
    Predicate<Operation> asks = call -> call.isOk() && history.value(call.invoke()) == null;
    boolean answered = any(asks.and(call -> history.value(call.end()) != null));
    readsNothing = analysis.locks().isEmpty() && any(asks) && !answered;
    fields.keySet().removeIf(Event::isExtraOfFormat);
  }

  Set<String> names() {
    return fields.keySet();
  }

  private void collect(int id, Operation call) {
    Event event = history.event(id);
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
    Predicate<Operation> hasIt = call -> values.containsKey(call.invoke());
    Predicate<Operation> implied = call -> history.isImplied(call.invoke());
    Predicate<Operation> onRelease =
        call -> call.f().equals(Event.RELEASE) && values.containsKey(call.end());
    // Whether the field is on other lines than those of outcomes.
    boolean recurs = any(hasIt.or(implied.and(onRelease)));
    boolean varies = values.size() > 1 && Set.copyOf(names.values()).size() > 1;
    boolean isName = varies && (recurs || any(implied));
    List<Reading> all = new ArrayList<>();
    if (isName && !analysis.locks().isEmpty() && !history.hasMessages()) {
      all.add(reading(Role.PROCESS, field, true, () -> HistoryRewrites.byOwner(analysis, names)));
    }
    if (LogConventions.define(field)) {
      return all;
    }
    if (isName) {
      Function<Operation, @Nullable String> key = call -> call.key() + "/" + names.get(call);
      boolean keyed = any(call -> call.key() != null);
      all.add(reading(Role.KEY, field, keyed, () -> HistoryRewrites.withKeys(analysis, key)));
    }
    // What is known at the call is no outcome, and nor is a number or date that no two lines share.
    boolean unique = Set.copyOf(values.values()).size() == values.size();
    boolean counts = recurs && unique && values.values().stream().allMatch(v -> v.matches("\\d.*"));
    if (!counts && (names.isEmpty() || !any(hasIt))) {
      for (Predicate<Operation> oks : refusals(values, isName && recurs)) {
        all.add(reading(Role.EVENT, field, false, () -> HistoryRewrites.failed(analysis, oks)));
      }
    }
    if (readsNothing) {
      all.add(
          reading(
              Role.VALUE, field, false, () -> HistoryRewrites.withValues(history, typed(field))));
    }
    return all;
  }

  private Map<Integer, Object> typed(String field) {
    Map<Integer, Object> values = new HashMap<>(fields.getOrDefault(field, Map.of()));
    values.replaceAll(
        (id, text) -> PlainValues.leaves(history.extra(id)).getOrDefault(field, text));
    return values;
  }

  private boolean any(Predicate<Operation> test) {
    return analysis.operations().stream().anyMatch(test);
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
          held.computeIfAbsent(LockUsage.holder(history, call), any -> new ArrayList<>());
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
   * grants say, or saying nothing, or any of a few texts. Releases have texts of their own.
   */
  private List<Predicate<Operation>> refusals(Map<Integer, String> values, boolean isName) {
    Predicate<Operation> release = call -> call.isOk() && call.f().equals(Event.RELEASE);
    Predicate<Operation> update =
        call -> call.isOk() && !List.of(Event.RELEASE, Event.READ, "get").contains(call.f());
    Function<Operation, String> text = call -> withoutOwnNames(values.get(call.end()), call);
    Function<Operation, String> words = text.andThen(any -> NUMBERED.matcher(any).replaceAll("#"));
    Set<Operation> unreleased = LockUsage.unreleased(analysis).keySet();
    Set<String> ofReleased = texts(update.and(call -> !unreleased.contains(call)), text);
    List<Predicate<Operation>> ways = new ArrayList<>();
    if (texts(update, text).size() > 1) {
      ways.add(update.and(call -> !ofReleased.contains(text.apply(call))));
    }
    ways.add(release.and(call -> text.apply(call).equals("false")));
    for (Predicate<Operation> kind : List.of(update, release)) {
      for (Function<Operation, String> view : List.of(text, words)) {
        Set<String> all = texts(kind, view);
        boolean few = !isName && all.size() <= (view.equals(words) ? MAX_OUTCOMES : 2);
        all.stream()
            .filter(success -> all.size() > 1 && (few || success.isEmpty()))
            .forEach(success -> ways.add(kind.and(call -> !success.equals(view.apply(call)))));
      }
    }
    return ways;
  }

  private Set<String> texts(Predicate<Operation> calls, Function<Operation, String> text) {
    return analysis.operations().stream().filter(calls).map(text).collect(Collectors.toSet());
  }

  /** A phrase is the same outcome whichever process and key it names as its own. */
  private String withoutOwnNames(@Nullable String text, Operation call) {
    List<String> own = List.of(history.processName(call.end()), String.valueOf(call.key()));
    return text == null || !text.contains(" ")
        ? Objects.requireNonNullElse(text, "")
        : WORD.matcher(text).replaceAll(word -> own.contains(word.group()) ? "#" : "$0");
  }
}
