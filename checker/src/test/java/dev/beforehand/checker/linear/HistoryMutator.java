package dev.beforehand.checker.linear;

import dev.beforehand.checker.linear.BruteForceLinearizer.Op;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Changes a history by one operation at a time. Keeping only the changes that hold leads to
 * histories with one contrived linearization, which clients of a real object seldom record.
 */
final class HistoryMutator {
  private final List<String> names;
  private final SplittableRandom random;
  private final int size;
  private final int processes;

  HistoryMutator(String model, long seed, int size) {
    names = ((BuiltInModel<?, ?>) Models.named(model)).operations;
    random = new SplittableRandom(seed);
    this.size = size;
    processes = 3 + random.nextInt(6);
  }

  static History history(List<Op> ops) {
    List<Event> events = new ArrayList<>();
    for (Op op : ops) {
      String process = "" + op.process();
      events.add(
          Event.of(process, EventType.INVOKE).f(op.f()).value(op.value()).time(op.call()).build());
      events.add(
          Event.of(process, op.outcome()).f(op.f()).value(op.value()).time(op.end()).build());
    }
    return History.of(events);
  }

  /** The operations with one added or replaced, in the order of their calls. */
  List<Op> change(List<Op> ops) {
    List<Op> next = new ArrayList<>(ops);
    if (next.size() >= size) {
      // Updates that may be left out fit anywhere, and would crowd out the rest.
      List<Op> loose = next.stream().filter(op -> op.outcome() != EventType.OK).toList();
      next.remove(anyOf(loose.size() > size / 4 ? loose : next));
    }
    Op added = op();
    next.removeIf(
        op ->
            op.process() == added.process() && op.call() < added.end() && added.call() < op.end());
    next.add(added);
    next.sort(Comparator.comparingLong(Op::call).thenComparingLong(Op::end));
    return next;
  }

  private Op op() {
    String f = anyOf(names);
    Object value =
        switch (f) {
          case "read", "write" -> value();
          case "cas" -> Arrays.asList(value(), value());
          case "put", "append" -> letter();
          case "get" -> random.nextBoolean() ? letter() : letter() + letter();
          case "txn" -> Stream.generate(this::access).limit(1 + random.nextInt(2)).toList();
          default -> null;
        };
    int call = random.nextInt(2 * size);
    int end = call + random.nextInt(random.nextInt(3) == 0 ? 10 : 2);
    boolean reads = f.equals("read") || f.equals("get");
    EventType outcome = !reads && random.nextInt(4) == 0 ? EventType.INFO : EventType.OK;
    return new Op(random.nextInt(processes), f, "k", value, outcome, call, end);
  }

  private List<Object> access() {
    return List.of(anyOf(List.of("read", "write")), letter(), value());
  }

  private Object value() {
    return (long) random.nextInt(3);
  }

  private String letter() {
    return random.nextBoolean() ? "a" : "b";
  }

  private <T> T anyOf(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
