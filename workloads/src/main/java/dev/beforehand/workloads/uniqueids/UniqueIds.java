package dev.beforehand.workloads.uniqueids;

import dev.beforehand.checker.Property;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.workloads.WorkloadDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Clients call {@code generate}, which returns any value but null. It is judged for {@code unique}
 * and {@code progress}. A program answers with the field {@code id}, as in Maelstrom.
 */
public record UniqueIds() implements WorkloadDefinition<String> {

  static final String GENERATE = "generate";

  private static final Wire WIRE =
      new Wire() {
        @Override
        public Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
          return Completion.ok(Wire.value(answer, "id"));
        }
      };

  @Override
  public List<Property> ownProperties() {
    return List.of(new Unique());
  }

  @Override
  public String newClient(int client, int clients) {
    return "";
  }

  @Override
  public List<Invocation> next(String client) {
    return List.of(Invocation.of(GENERATE));
  }

  @Override
  public String after(String client, Invocation call, EventType outcome, @Nullable Object id) {
    if (outcome == EventType.OK && id == null) {
      throw new IllegalArgumentException("generate returns an \"id\"");
    }
    return client;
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
  public Wire wire() {
    return WIRE;
  }
}
