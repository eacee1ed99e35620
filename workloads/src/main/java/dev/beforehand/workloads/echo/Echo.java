package dev.beforehand.workloads.echo;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Property;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.workloads.WorkloadDefinition;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Clients call {@code echo} with a string, which it must return. It is judged for {@code
 * same-payload} and {@code progress}.
 */
public record Echo() implements WorkloadDefinition<String> {

  static final String ECHO = "echo";

  private static final List<Property> PROPERTIES = List.of(new SamePayload());
  private static final String PLEA = "Please echo ";

  private static final Wire WIRE =
      new Wire() {
        @Override
        public Map<String, @Nullable Object> request(Invocation call) {
          return new LinkedHashMap<>(Map.of(ECHO, requireNonNull(call.argument())));
        }

        @Override
        public Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
          return Completion.ok(Wire.value(answer, ECHO));
        }
      };

  @Override
  public List<Property> ownProperties() {
    return PROPERTIES;
  }

  /** A client remembers its next payload, which is no other call's. */
  @Override
  public String newClient(int client, int clients) {
    return PLEA + client + "-0";
  }

  @Override
  public List<Invocation> next(String payload) {
    return List.of(new Invocation(ECHO, null, payload));
  }

  @Override
  public String after(String payload, Invocation call, EventType outcome, @Nullable Object result) {
    int count = payload.indexOf('-') + 1;
    return payload.substring(0, count) + (Long.parseLong(payload.substring(count)) + 1);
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
