package com.example;

import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.workloads.WorkloadDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A user's workload. Clients post notes, and at the end each counts them. */
public final class Notes implements WorkloadDefinition<String>, Wire {
  @Override
  public List<Property> ownProperties() {
    return List.of(new AllCounted());
  }

  @Override
  public String newClient(int client, int clients) {
    return "";
  }

  @Override
  public List<Invocation> next(String client) {
    return List.of(Invocation.of("post"));
  }

  @Override
  public List<Invocation> finalCalls(String client) {
    return List.of(Invocation.of("count"));
  }

  @Override
  public String after(String client, Invocation call, EventType outcome, Object result) {
    return client;
  }

  @Override
  public Wire wire() {
    return this;
  }

  @Override
  public Completion completion(Invocation call, Map<String, Object> answer) {
    return Completion.ok(Wire.value(answer, "notes"));
  }

  /** How many posts succeeded, and the least count so far, or -1. */
  public record Tally(long posted, long least) {}

  /** Each final count has all the notes whose posts succeeded. */
  public record AllCounted() implements Monitor<Tally> {
    @Override
    public String name() {
      return "all-counted";
    }

    @Override
    public Tally initial() {
      return new Tally(0, -1);
    }

    @Override
    public Tally step(Tally tally, CallEvent event) {
      if (event.isOk() && event.isFinal()) {
        long count = (Long) event.result();
        return new Tally(tally.posted, tally.least < 0 ? count : Math.min(tally.least, count));
      }
      return event.isOk() ? new Tally(tally.posted + 1, tally.least) : tally;
    }

    @Override
    public Optional<String> violation(Tally tally, boolean settled) {
      return settled && tally.least >= 0 && tally.least < tally.posted
          ? Optional.of("a client counted " + tally.least + " of " + tally.posted + " notes")
          : Optional.empty();
    }

    @Override
    public Optional<String> whyUntested(Tally tally) {
      return tally.least < 0 ? Optional.of("no final count succeeded") : Optional.empty();
    }
  }
}
