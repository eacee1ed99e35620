package dev.beforehand.checker;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The slow twin of the checker: each property as its definition reads, with a full transitive
 * closure and a look at every pair.
 */
final class BruteForceChecker {
  private static final int NEVER = -1;

  private static final class Request {
    int call;
    int grant = NEVER;
    int end = NEVER;
    boolean open = true;
    boolean nested;
    boolean crashed;
  }

  private final History history;
  private final List<Event> events;
  private final boolean[][] before;
  private final List<Request> requests = new ArrayList<>();
  private final boolean hasMessages;
  private final boolean hasTimes;
  private final boolean timed;

  BruteForceChecker(History history) {
    this.history = history;
    this.events = List.copyOf(history.events());
    int size = events.size();
    before = new boolean[size][size];
    for (int a = 0; a < size; a++) {
      for (int b = 0; b < size; b++) {
        Event from = events.get(a);
        Event to = events.get(b);
        before[a][b] =
            (a < b && from.process().equals(to.process()))
                || (from.type() == EventType.SEND
                    && to.type() == EventType.RECEIVE
                    && from.message().equals(to.message()));
      }
    }
    for (int via = 0; via < size; via++) {
      for (int a = 0; a < size; a++) {
        for (int b = 0; b < size; b++) {
          before[a][b] |= before[a][via] && before[via][b];
        }
      }
    }
    hasMessages = events.stream().anyMatch(event -> event.message() != null);
    hasTimes = events.stream().allMatch(event -> event.time() != null);
    timed = history.header().timed() || !hasMessages;
    history.processes().forEach(this::readRequests);
  }

  boolean happenedBefore(int a, int b) {
    return before[a][b];
  }

  private void readRequests(String process) {
    Map<String, Deque<Request>> held = new HashMap<>();
    Request waiting = null;
    for (int e = 0; e < events.size(); e++) {
      Event event = events.get(e);
      if (!event.process().equals(process)) {
        continue;
      }
      Deque<Request> stack = held.computeIfAbsent(event.key(), key -> new ArrayDeque<>());
      boolean acquire = "acquire".equals(event.f());
      if (acquire && event.type() == EventType.INVOKE) {
        waiting = new Request();
        waiting.call = e;
        waiting.nested = !stack.isEmpty();
        requests.add(waiting);
      } else if (acquire) {
        waiting.open = false;
        if (event.type() == EventType.OK) {
          waiting.grant = e;
          stack.push(waiting);
        }
      } else if (event.type() == EventType.INVOKE) {
        stack.pop().end = e;
      } else if (event.type() == EventType.CRASH) {
        if (waiting != null) {
          waiting.open = false;
        }
        for (Request hold : held.values().stream().flatMap(Deque::stream).toList()) {
          hold.end = e;
          hold.crashed = true;
        }
        held.clear();
      }
    }
  }

  Verdict verdict(String property) {
    if (property.equals("clock-condition")) {
      return clockCondition();
    }
    if (property.equals("progress")) {
      return progress();
    }
    if (!anyGrant() || (property.equals("order") && !hasMessages)) {
      return Verdict.UNKNOWN;
    }
    Verdict verdict =
        property.equals("fencing") && !hasRealTime() ? Verdict.UNKNOWN : Verdict.HOLDS;
    for (Request a : requests) {
      for (Request b : requests) {
        boolean sameLock = events.get(a.call).key().equals(events.get(b.call).key());
        if (a != b && sameLock && !a.nested && !b.nested && b.grant != NEVER) {
          verdict =
              verdict.and(
                  switch (property) {
                    case "exclusion" -> exclusion(a, b);
                    case "order" -> order(a, b);
                    default -> fencing(a, b);
                  });
        }
      }
    }
    return verdict;
  }

  private Verdict clockCondition() {
    Verdict verdict = Verdict.UNKNOWN;
    for (int a = 0; a < events.size(); a++) {
      for (int b = 0; b < events.size(); b++) {
        Stamp first = events.get(a).clock();
        Stamp second = events.get(b).clock();
        if (a != b
            && first != null
            && second != null
            && (before[a][b] || first instanceof Stamp.Vector)) {
          if (first.isBefore(second) != before[a][b]) {
            return Verdict.VIOLATED;
          }
          verdict = Verdict.HOLDS;
        }
      }
    }
    return verdict;
  }

  private Verdict exclusion(Request a, Request b) {
    if (a.grant == NEVER || endsBefore(a, b) || endsBefore(b, a)) {
      return Verdict.HOLDS;
    }
    if (!timed && !a.crashed && !b.crashed) {
      return Verdict.VIOLATED;
    }
    if (hasRealTime()) {
      return of(instant(a.grant) >= instant(b.end) || instant(b.grant) >= instant(a.end));
    }
    boolean surely =
        (b.end == NEVER || before[a.grant][b.end]) && (a.end == NEVER || before[b.grant][a.end]);
    return surely ? Verdict.VIOLATED : Verdict.UNKNOWN;
  }

  private boolean endsBefore(Request a, Request b) {
    return a.end != NEVER && before[a.end][b.grant];
  }

  private Verdict order(Request a, Request b) {
    if (!before[a.call][b.call] || (a.grant == NEVER && !a.open)) {
      return Verdict.HOLDS;
    }
    if (a.grant == NEVER || before[b.grant][a.grant]) {
      return Verdict.VIOLATED;
    }
    if (before[a.grant][b.grant] || !(timed || a.crashed)) {
      return of(before[a.grant][b.grant]);
    }
    return hasRealTime() ? of(instant(a.grant) <= instant(b.grant)) : Verdict.UNKNOWN;
  }

  private Verdict fencing(Request a, Request b) {
    if (a.grant == NEVER) {
      return Verdict.HOLDS;
    }
    long first = events.get(a.grant).token();
    long second = events.get(b.grant).token();
    boolean after =
        (hasRealTime() && (instant(a.grant) < instant(b.call) || instant(a.end) < instant(b.grant)))
            || (history.process(a.grant) == history.process(b.call) && a.grant < b.call);
    return of(first != second && (!after || first < second));
  }

  private Verdict progress() {
    boolean held =
        requests.stream().anyMatch(request -> request.grant != NEVER && request.end == NEVER);
    if (held || !history.ending().equals(Ending.SETTLED)) {
      return Verdict.UNKNOWN;
    }
    if (requests.stream().anyMatch(request -> request.open)) {
      return Verdict.VIOLATED;
    }
    return anyGrant() ? Verdict.HOLDS : Verdict.UNKNOWN;
  }

  private boolean anyGrant() {
    return requests.stream().anyMatch(request -> request.grant != NEVER);
  }

  private boolean hasRealTime() {
    return hasTimes || !hasMessages;
  }

  private long instant(int event) {
    return event == NEVER ? Long.MAX_VALUE : hasTimes ? events.get(event).time() : event;
  }

  private static Verdict of(boolean holds) {
    return holds ? Verdict.HOLDS : Verdict.VIOLATED;
  }
}
