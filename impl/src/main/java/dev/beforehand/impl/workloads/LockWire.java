package dev.beforehand.impl.workloads;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.LockMode;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A lock's calls as messages. A request may have a mode, and a grant a token and a lease. */
record LockWire() implements Wire {

  @Override
  public Map<String, @Nullable Object> request(Invocation call) {
    Map<String, @Nullable Object> body =
        Wire.super.request(new Invocation(call.name(), call.key(), null));
    if (call.argument() instanceof LockMode mode) {
      body.put("mode", mode.toString());
    }
    return body;
  }

  @Override
  public Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
    if (!call.name().equals(Event.ACQUIRE)) {
      return Completion.ok(null);
    }
    Long lease = optionalInteger(answer, "lease");
    if (lease != null && lease < 0) {
      throw new IllegalArgumentException("gave a negative \"lease\"");
    }
    return new Completion(EventType.OK, null, optionalInteger(answer, "token"), lease, null);
  }

  private static @Nullable Long optionalInteger(Map<String, @Nullable Object> body, String field) {
    return body.get(field) == null ? null : Wire.integer(body, field);
  }
}
