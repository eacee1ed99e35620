package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Makes the histories that a recorder may have meant. Each is empty if it would be the same. */
final class HistoryRewrites {
  private HistoryRewrites() {}

  /** With a change to the call and the completion of each chosen operation. */
  static Optional<History> of(
      Analysis analysis,
      Predicate<Operation> chosen,
      BiFunction<Operation, Event, Event.Builder> change) {
    History history = analysis.history();
    Map<Integer, Event> changed = new HashMap<>();
    for (Operation call : analysis.operations().stream().filter(chosen).toList()) {
      records(history, call)
          .forEach(id -> changed.put(id, change.apply(call, history.event(id)).build()));
    }
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(history.rewritten(id -> changed.getOrDefault(id, history.event(id))));
  }

  static IntStream records(History history, Operation call) {
    return IntStream.of(call.invoke(), call.end())
        .filter(event -> event != History.NONE && history.type(event).isOperation());
  }

  static Optional<History> failed(Analysis analysis, Predicate<Operation> refused) {
    return of(
        analysis,
        refused,
        (call, event) ->
            event.copy(
                event.process(), event.type() == EventType.OK ? EventType.FAIL : event.type()));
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

  /**
   * With a process for each name within a process. A crash is one of all that have called there.
   */
  static Optional<History> byOwner(Analysis analysis, Map<Operation, String> names) {
    History history = analysis.history();
    Map<String, Set<String>> owners = new HashMap<>();
    return of(
            analysis,
            call -> true,
            (call, event) -> event.copy(event.process() + "/" + names.get(call), event.type()))
        .map(
            renamed ->
                renamed.replacing(
                    id -> {
                      Event event = renamed.event(id);
                      Set<String> here =
                          owners.computeIfAbsent(
                              history.processName(id), any -> new LinkedHashSet<>());
                      List<Event> events = new ArrayList<>(List.of(event));
                      if (event.type().isCrashOrRestart()) {
                        here.forEach(
                            owner -> events.add(event.implies(owner, event.type()).build()));
                        here.clear();
                      } else {
                        here.add(event.process());
                      }
                      return events;
                    }));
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
