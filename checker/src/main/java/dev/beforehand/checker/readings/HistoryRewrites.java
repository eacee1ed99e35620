package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the histories that a recorder may have meant. Each is empty if it would be the same. */
final class HistoryRewrites {
  /** What an event of this number becomes. */
  interface Change {
    Event.Builder of(int id, Event event);
  }

  private HistoryRewrites() {}

  /** With a change to each chosen event. */
  static Optional<History> of(History history, IntPredicate chosen, Change change) {
    IntFunction<Event> changed =
        id -> chosen.test(id) ? change.of(id, history.event(id)).build() : history.event(id);
    boolean any = IntStream.range(0, history.size()).anyMatch(chosen);
    return any ? Optional.of(history.rewritten(changed)) : Optional.empty();
  }

  /** The call and the completion of each operation that has a value here, with that value. */
  static <T> Map<Integer, T> byRecord(Analysis analysis, Function<Operation, @Nullable T> value) {
    Map<Integer, T> values = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      values.compute(call.invoke(), (id, none) -> value.apply(call));
      if (call.end() != History.NONE && call.outcome() != Operation.Outcome.CRASHED) {
        values.compute(call.end(), (id, none) -> value.apply(call));
      }
    }
    return values;
  }

  static Optional<History> failed(Analysis analysis, Predicate<Operation> refused) {
    Set<Integer> oks = new HashSet<>();
    analysis.operations().stream().filter(refused).forEach(call -> oks.add(call.end()));
    return of(analysis.history(), oks::contains, (id, ok) -> ok.copy(ok.process(), EventType.FAIL));
  }

  static Optional<History> asReleases(History history, IntPredicate chosen) {
    UnaryOperator<EventType> type = any -> any.isOperation() ? any : EventType.INVOKE;
    Change change = (id, event) -> event.copy(event.process(), type.apply(event.type()));
    return of(history, chosen, (id, event) -> change.of(id, event).f(Event.RELEASE));
  }

  static Optional<History> withSharedModes(History history) {
    IntPredicate unknown = id -> LockMode.of(history, id) == null;
    IntPredicate given = id -> history.extra(id).get("mode") != null;
    return of(history, given.and(unknown), (id, event) -> event.copy().mode(LockMode.SHARED));
  }

  /** With these values in place of their events' own. */
  static Optional<History> withValues(History history, Map<Integer, ?> values) {
    return of(history, values::containsKey, (id, event) -> event.copy().value(values.get(id)));
  }

  /** With the call's value on the ok of each write. In Jepsen's formats the ok's value counts. */
  static Optional<History> writesAsCalled(Analysis analysis) {
    History history = analysis.history();
    List<String> writes = history.isFromJepsen() ? List.of() : List.of("write", "put", "append");
    return withValues(
        history,
        byRecord(
            analysis, call -> writes.contains(call.f()) ? history.value(call.invoke()) : null));
  }

  /** With no keys, if some operations have one and others that may have had an effect have none. */
  static Optional<History> onOneKey(Analysis analysis, Property property) {
    Set<Boolean> keyed = new HashSet<>();
    for (Operation call : analysis.operations()) {
      // Loggers write an empty text for a key that was not set.
      boolean hasKey = call.key() != null && !call.key().isEmpty();
      boolean idle =
          call.outcome() == Operation.Outcome.FAIL
              || List.of(Event.ACQUIRE, Event.READ, "get").contains(call.f());
      if (property.judges(call.f()) && (hasKey || call.isOk() || !idle)) {
        keyed.add(hasKey);
      }
    }
    return keyed.size() > 1 ? withKeys(analysis, call -> "") : Optional.empty();
  }

  static Optional<History> withKeys(Analysis analysis, Function<Operation, @Nullable String> key) {
    Map<Integer, String> keys = byRecord(analysis, key);
    return of(analysis.history(), keys::containsKey, (id, event) -> event.copy().key(keys.get(id)));
  }

  /** With a process for each name within a process. A crash is one of all that called there. */
  static Optional<History> byOwner(Analysis analysis, Map<Operation, String> names) {
    Map<Integer, String> threads = byRecord(analysis, names::get);
    Map<String, Set<String>> owners = new HashMap<>();
    IntFunction<List<Event>> renamed =
        id -> {
          Event event = analysis.history().event(id);
          Set<String> here = owners.computeIfAbsent(event.process(), any -> new HashSet<>());
          if (event.type().isCrashOrRestart()) {
            return here.stream().map(owner -> event.implies(owner, event.type()).build()).toList();
          }
          String owner = event.process() + "/" + threads.get(id);
          here.add(owner);
          return List.of(event.copy(owner, event.type()).build());
        };
    return Optional.of(analysis.history().replacing(renamed));
  }
}
