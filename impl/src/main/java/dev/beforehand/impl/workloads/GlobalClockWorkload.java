package dev.beforehand.impl.workloads;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The clients of a global clock. They remember nothing, and ask as of Maelstrom's lin-tso. */
record GlobalClockWorkload() implements Workload<String>, Wire {
  private static final List<Invocation> STAMP = List.of(Invocation.of(Event.STAMP));

  @Override
  public List<String> properties() {
    return List.of("stamp-order", "progress");
  }

  @Override
  public String newClient(int client, int clients) {
    return "";
  }

  @Override
  public List<Invocation> next(String client) {
    return STAMP;
  }

  @Override
  public boolean succeedsAlone(Invocation call) {
    return true;
  }

  @Override
  public String after(String client, Invocation call, EventType outcome, @Nullable Object result) {
    if (outcome == EventType.OK && !(result instanceof Long || result instanceof Integer)) {
      throw new IllegalArgumentException("a stamp is a whole number");
    }
    return client;
  }

  @Override
  public Wire wire() {
    return this;
  }

  @Override
  public String type(Invocation call) {
    return "ts";
  }

  @Override
  public Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
    return Completion.ok(Wire.integer(answer, "ts"));
  }
}
