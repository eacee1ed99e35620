package dev.beforehand.workloads.counter;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.workloads.WorkloadDefinition;
import dev.beforehand.workloads.WorkloadProperties;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The clients of a counter. Each remembers the place of its next delta, and takes them in turn. */
record AddingClients(List<Long> deltas, Property property, boolean isEventual)
    implements WorkloadDefinition<Integer>, Wire {

  static final String ADD = "add";

  private static final Invocation READ = Invocation.of(Event.READ);

  @Override
  public List<Property> ownProperties() {
    return List.of(property);
  }

  @Override
  public Integer newClient(int client, int clients) {
    return client % deltas.size();
  }

  @Override
  public List<Invocation> next(Integer place) {
    return List.of(new Invocation(ADD, null, deltas.get(place)), READ);
  }

  @Override
  public Integer after(Integer place, Invocation call, EventType outcome, @Nullable Object result) {
    if (!call.equals(READ)) {
      return (place + 1) % deltas.size();
    }
    if (outcome == EventType.OK && !(PlainValues.plain(result) instanceof Long)) {
      throw new IllegalArgumentException("read returns a whole number");
    }
    return place;
  }

  @Override
  public List<Invocation> finalCalls(Integer place) {
    return List.of(READ);
  }

  @Override
  public boolean succeedsAlone(Invocation call) {
    return true;
  }

  @Override
  public Optional<Duration> timeout() {
    return Optional.of(Duration.ofMillis(200));
  }

  @Override
  public OptionalDouble rate() {
    return isEventual ? OptionalDouble.of(100) : OptionalDouble.empty();
  }

  @Override
  public boolean resembles(Analysis analysis) {
    return WorkloadDefinition.super.resembles(analysis)
        && WorkloadProperties.readsReturn(analysis, Number.class);
  }

  @Override
  public Wire wire() {
    return this;
  }

  @Override
  public Map<String, @Nullable Object> request(Invocation call) {
    Map<String, @Nullable Object> body = new LinkedHashMap<>();
    if (!call.equals(READ)) {
      body.put("delta", call.argument());
    }
    return body;
  }

  @Override
  public Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
    return Completion.ok(call.equals(READ) ? Wire.integer(answer, "value") : null);
  }
}
