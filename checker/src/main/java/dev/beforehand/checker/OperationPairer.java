package dev.beforehand.checker;

import dev.beforehand.checker.Operation.Outcome;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pairs each completion with its call. A process may have one call open for each name and key. */
final class OperationPairer {
  private record NameAndKey(String f, @Nullable String key) {}

  private final History history;
  private final List<Operation> operations = new ArrayList<>();
  // For each process, where its open calls stand in the list above.
  private final List<Map<NameAndKey, Integer>> open = new ArrayList<>();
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
    Integer earlier = open.get(history.process(event)).put(slot, operations.size());
    // A hold ends when release is called, so a log need not record that it returned.
    if (earlier != null && !slot.f().equals(Event.RELEASE)) {
      throw history.badInput(
          event,
          "process %s calls %s while its call at %s is still open"
              .formatted(
                  history.processName(event),
                  slot.f(),
                  history.location(operations.get(earlier).invoke())));
    }
    operations.add(new Operation(slot.f(), slot.key(), event, History.NONE, Outcome.OPEN));
  }

  private void complete(int event, Outcome outcome) {
    Map<NameAndKey, Integer> calls = open.get(history.process(event));
    NameAndKey slot = slot(event);
    Integer index = calls.remove(slot);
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
      int event, NameAndKey slot, Map<NameAndKey, Integer> calls) {
    List<NameAndKey> matches =
        calls.keySet().stream()
            .filter(call -> slot.f().isEmpty() || slot.f().equals(call.f()))
            .filter(
                call -> slot.key() == null || call.key() == null || slot.key().equals(call.key()))
            .toList();
    if (matches.size() > 1) {
      throw history.badInput(
          event, "this completion fits several open calls; give its \"f\" and \"key\"");
    }
    return matches.isEmpty() ? null : calls.remove(matches.get(0));
  }

  private void crash(int event) {
    Map<NameAndKey, Integer> calls = open.get(history.process(event));
    calls.values().forEach(index -> end(index, event, Outcome.CRASHED));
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
