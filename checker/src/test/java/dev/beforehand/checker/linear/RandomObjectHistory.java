package dev.beforehand.checker.linear;

import dev.beforehand.checker.linear.BruteForceLinearizer.Op;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A random history of clients of an object that now and then fails, times out or gives a wrong
 * answer.
 */
final class RandomObjectHistory {
  final List<Op> ops = new ArrayList<>();
  private final List<Event> events = new ArrayList<>();
  private final String model;
  private final SplittableRandom random;
  private final int values;
  private final int keys;
  private final double timeouts;
  private final double lies;
  private Map<Object, Object> state = Map.of();

  RandomObjectHistory(String model, long seed, int size) {
    this.model = model;
    random = new SplittableRandom(seed);
    values = 1 + random.nextInt(4);
    keys = random.nextInt(6) == 0 ? 2 : 1;
    timeouts = random.nextInt(4) * 0.12;
    lies = random.nextInt(4) * 1.0 / size;
    run(1 + random.nextInt(5), size, random.nextInt(3) == 0 ? 2 + random.nextInt(6) : 1);
  }

  History history() {
    return History.of(events);
  }

  /** A clock that ticks once in {@code grain} steps makes many instants equal. */
  private void run(int clients, int size, int grain) {
    int[] open = new int[clients];
    Arrays.fill(open, -1);
    Op[] served = new Op[clients];
    for (int step = 0; step < 4 * size; step++) {
      int client = random.nextInt(clients);
      long now = step / grain;
      if (open[client] < 0 && ops.size() < size) {
        open[client] = ops.size();
        ops.add(call(client, now));
        record(ops.get(open[client]), EventType.INVOKE, now);
      } else if (open[client] >= 0 && served[client] == null) {
        served[client] = serve(ops.get(open[client]));
      } else if (open[client] >= 0) {
        Op op = served[client];
        ops.set(
            open[client],
            new Op(client, op.f(), op.key(), op.value(), op.outcome(), op.call(), now));
        record(op, op.outcome(), now);
        open[client] = -1;
        served[client] = null;
      }
    }
  }

  private void record(Op op, EventType type, long now) {
    Event.Builder event = Event.of("" + op.process(), type).f(op.f()).key(op.key()).time(now);
    events.add(event.value(type == EventType.INFO ? "timed-out" : op.value()).build());
  }

  private Op call(int client, long now) {
    List<String> names = ((BuiltInModel<?, ?>) Models.named(model)).operations;
    String f = names.get(random.nextInt(names.size()));
    Object value =
        switch (f) {
          case "write" -> value();
          case "cas" -> Arrays.asList(valueOrNil(), value());
          case "put", "append" -> List.of("a", "b", "ab", "").get(random.nextInt(values));
          case "txn" -> Stream.generate(this::access).limit(1 + random.nextInt(3)).toList();
          default -> null;
        };
    return new Op(
        client, f, "k" + random.nextInt(keys), value, EventType.INFO, now, Long.MAX_VALUE);
  }

  private List<Object> access() {
    String register = random.nextBoolean() ? "x" : "y";
    return random.nextBoolean()
        ? List.of("write", register, value())
        : Arrays.asList("read", register, null);
  }

  private Object value() {
    return (long) random.nextInt(values);
  }

  private Object valueOrNil() {
    return random.nextInt(5) == 0 ? null : value();
  }

  private Op serve(Op call) {
    Map<Object, Object> next = BruteForceLinearizer.step(model, state, call);
    boolean lying = random.nextDouble() < 2 * lies;
    boolean timedOut = random.nextDouble() < timeouts;
    EventType outcome =
        timedOut
            ? EventType.INFO
            : (next != null) != (lying && random.nextBoolean()) ? EventType.OK : EventType.FAIL;
    Object value = outcome == EventType.OK ? answer(call, lying) : call.value();
    state = next == null || ((timedOut || lying) && random.nextBoolean()) ? state : next;
    return new Op(call.process(), call.f(), call.key(), value, outcome, call.call(), 0);
  }

  private Object answer(Op call, boolean lying) {
    Object held = state.get(call.key());
    return switch (call.f()) {
      case "read" -> lying ? valueOrNil() : held;
      case "get" -> Objects.toString(held, "") + (lying ? "a" : "");
      case "txn" -> {
        Map<Object, Object> own = new HashMap<>(state);
        List<Object> parts = new ArrayList<>();
        for (Object each : (List<?>) call.value()) {
          List<?> part = (List<?>) each;
          String register = call.key() + part.get(1);
          if (part.get(0).equals("write")) {
            own.put(register, part.get(2));
          }
          parts.add(Arrays.asList(part.get(0), part.get(1), own.get(register)));
        }
        yield parts;
      }
      default -> call.value();
    };
  }
}
