package dev.beforehand.checker.linear;

import dev.beforehand.histories.EventType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The slow twin of the search: the built-in models as their documentation states them, tried in
 * every order.
 */
final class BruteForceLinearizer {
  /** A call with its outcome. The result of one that is not {@code OK} means nothing. */
  record Op(
      int process, String f, String key, Object value, EventType outcome, long call, long end) {
    boolean precedes(Op other, boolean calledFirst) {
      return outcome == EventType.OK
          && (end < other.call || (process == other.process && calledFirst));
    }
  }

  private BruteForceLinearizer() {}

  /** The next state, or null. An operation that is not {@code OK} may have read anything. */
  static Map<Object, Object> step(String model, Map<Object, Object> state, Op op) {
    Map<Object, Object> next = new HashMap<>(state);
    Object held = state.get(op.key);
    boolean blind = op.outcome != EventType.OK;
    switch (op.f) {
      case "write", "put" -> next.put(op.key, op.value);
      case "append" -> next.put(op.key, Objects.toString(held, "") + op.value);
      case "read" -> next = blind || Objects.equals(held, op.value) ? next : null;
      case "get" -> next = blind || Objects.toString(held, "").equals(op.value) ? next : null;
      case "cas" -> {
        next.put(op.key, ((List<?>) op.value).get(1));
        next = Objects.equals(held, ((List<?>) op.value).get(0)) ? next : null;
      }
      case "txn" -> {
        for (Object each : (List<?>) op.value) {
          List<?> part = (List<?>) each;
          String register = op.key + part.get(1);
          if (part.get(0).equals("write")) {
            next.put(register, part.get(2));
          } else if (!blind && !Objects.equals(next.get(register), part.get(2))) {
            return null;
          }
        }
      }
      default -> {
        List<Object> holders = new ArrayList<>(held == null ? List.of() : (List<?>) held);
        Object who = model.equals("mutex") ? "anyone" : op.process;
        boolean again = model.equals("reentrant-mutex") && holders.contains(who);
        boolean fits =
            op.f.equals("release")
                ? holders.remove(who)
                : (holders.isEmpty() || again) && holders.add(who);
        next.put(op.key, holders);
        next = fits ? next : null;
      }
    }
    return next;
  }

  /** Tries every order of the operations, which come in the order of their calls. */
  static boolean isLinearizable(String model, List<Op> ops) {
    List<Op> possible = ops.stream().filter(op -> op.outcome != EventType.FAIL).toList();
    return extend(model, possible, 0, Map.of(), new HashSet<>());
  }

  private static boolean extend(
      String model, List<Op> ops, long placed, Map<Object, Object> state, Set<Object> seen) {
    int[] left = IntStream.range(0, ops.size()).filter(i -> (placed >> i & 1) == 0).toArray();
    if (Arrays.stream(left).noneMatch(i -> ops.get(i).outcome == EventType.OK)) {
      return true;
    }
    if (!seen.add(List.of(placed, state))) {
      return false;
    }
    for (int i : left) {
      Op op = ops.get(i);
      boolean may =
          Arrays.stream(left)
              .noneMatch(j -> ops.get(j).key.equals(op.key) && ops.get(j).precedes(op, j < i));
      Map<Object, Object> next = may ? step(model, state, op) : null;
      if (next != null && extend(model, ops, placed | 1L << i, next, seen)) {
        return true;
      }
    }
    return false;
  }
}
