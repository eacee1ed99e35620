package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the histories that a recorder may have meant. Each is empty if it would be the same. */
final class HistoryRewrites {
  private HistoryRewrites() {}

  /** With each event that the function changes. It gives null for the others. */
  static Optional<History> of(History history, IntFunction<Event.@Nullable Builder> change) {
    IntFunction<Event> changed =
        id ->
            Optional.ofNullable(change.apply(id))
                .map(Event.Builder::build)
                .orElseGet(() -> history.event(id));
    boolean any = IntStream.range(0, history.size()).anyMatch(id -> change.apply(id) != null);
    return any ? Optional.of(history.rewritten(changed)) : Optional.empty();
  }

  /** With a change to the call and the completion of each chosen operation. */
  static Optional<History> of(
      Analysis analysis,
      Predicate<Operation> chosen,
      BiFunction<Operation, Event, Event.Builder> change) {
    History history = analysis.history();
    Map<Integer, Event.Builder> changed = new HashMap<>();
    for (Operation call : analysis.operations().stream().filter(chosen).toList()) {
      records(history, call).forEach(id -> changed.put(id, change.apply(call, history.event(id))));
    }
    return of(history, changed::get);
  }

  static IntStream records(History history, Operation call) {
    return IntStream.of(call.invoke(), call.end())
        .filter(event -> event != History.NONE && history.type(event).isOperation());
  }

  static Optional<History> failed(Analysis analysis, Predicate<Operation> refused) {
    UnaryOperator<EventType> failing = type -> type == EventType.OK ? EventType.FAIL : type;
    return of(analysis, refused, (call, at) -> at.copy(at.process(), failing.apply(at.type())));
  }

  static Optional<History> asReleases(History history, IntPredicate chosen) {
    IntFunction<EventType> type =
        id -> history.type(id).isOperation() ? history.type(id) : EventType.INVOKE;
    return of(
        history,
        id ->
            chosen.test(id)
                ? history.event(id).copy(history.processName(id), type.apply(id)).f(Event.RELEASE)
                : null);
  }

  static Optional<History> withSharedModes(History history) {
    IntPredicate odd =
        id -> history.extra(id).get("mode") != null && LockMode.of(history, id) == null;
    return of(history, id -> odd.test(id) ? history.event(id).copy().mode(LockMode.SHARED) : null);
  }

  /** With the call's value on the ok of each write. In Jepsen's formats the ok's value counts. */
  static Optional<History> writesAsCalled(Analysis analysis) {
    History history = analysis.history();
    return of(
        analysis,
        call -> !history.isFromJepsen() && List.of(Event.WRITE, "put", "append").contains(call.f()),
        (call, event) ->
            event
                .copy()
                .value(Optional.ofNullable(history.value(call.invoke())).orElse(event.value())));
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
    return of(analysis, call -> keyed.size() > 1, (call, event) -> event.copy().key(null));
  }

  static Optional<History> byKey(Analysis analysis, Map<Operation, String> names) {
    return of(
        analysis,
        call -> true,
        (call, event) -> event.copy().key(call.key() + "/" + names.get(call)));
  }

  static Optional<History> withValues(Analysis analysis, String field) {
    return of(
        analysis,
        call -> true,
        (call, event) ->
            event
                .copy()
                .value(PlainValues.leaves(event.extra()).getOrDefault(field, event.value())));
  }

  /** With a process for each name within a process. A crash is one of all that called there. */
  static Optional<History> byOwner(Analysis analysis, Map<Operation, String> names) {
    History renamed =
        of(
                analysis,
                call -> true,
                (call, at) -> at.copy(at.process() + "/" + names.get(call), at.type()))
            .orElseThrow();
    Map<Integer, Set<String>> owners = new HashMap<>();
    IntFunction<List<Event>> withCrashes =
        id -> {
          Event event = renamed.event(id);
          Set<String> here =
              owners.computeIfAbsent(analysis.history().process(id), any -> new HashSet<>());
          List<Event> events = new ArrayList<>(List.of(event));
          if (event.type().isCrashOrRestart()) {
            here.forEach(owner -> events.add(event.implies(owner, event.type()).build()));
            here.clear();
          } else {
            here.add(event.process());
          }
          return events;
        };
    return Optional.of(renamed.replacing(withCrashes));
  }

  /** The process and the lock of a call, as one text. */
  static String holder(History history, Operation call) {
    return history.process(call.invoke()) + "/" + call.key();
  }

  /** The grants that no release follows, each with its holder's next acquire or else none. */
  static Map<Operation, Integer> unreleased(Analysis analysis) {
    Map<String, Operation> latest = new HashMap<>();
    Map<Operation, Integer> grants = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      if (call.f().equals(Event.RELEASE)) {
        grants.remove(latest.remove(holder(analysis.history(), call)));
      } else if (call.f().equals(Event.ACQUIRE) && call.isOk()) {
        grants.replace(latest.put(holder(analysis.history(), call), call), call.invoke());
        grants.put(call, History.NONE);
      }
    }
    return grants;
  }
}
