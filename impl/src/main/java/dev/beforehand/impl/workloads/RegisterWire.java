package dev.beforehand.impl.workloads;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A register's calls as the messages of Maelstrom's lin-kv. */
record RegisterWire() implements Wire {

  private static final long KEY_DOES_NOT_EXIST = 20;

  @Override
  public Map<String, @Nullable Object> request(Invocation call) {
    Map<String, @Nullable Object> body = Wire.super.request(call);
    if (isCas(call)) {
      List<?> pair = (List<?>) requireNonNull(body.remove("value"));
      body.put("from", pair.get(0));
      body.put("to", pair.get(1));
    }
    return body;
  }

  @Override
  public Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
    return isRead(call) ? Wire.super.completion(call, answer) : Completion.ok(null);
  }

  @Override
  public Optional<Completion> error(Invocation call, long code) {
    return isRead(call) && code == KEY_DOES_NOT_EXIST
        ? Optional.of(Completion.ok(null))
        : Optional.empty();
  }

  /** Maelstrom has no cas from nil, and typed nodes cannot even read one. */
  @Override
  public boolean canSend(Invocation call) {
    return !isCas(call) || ((List<?>) requireNonNull(call.argument())).get(0) != null;
  }

  @Override
  public boolean isOptional(Invocation call) {
    return isCas(call);
  }

  private static boolean isRead(Invocation call) {
    return call.name().equals(RegisterWorkload.READ);
  }

  private static boolean isCas(Invocation call) {
    return call.name().equals(RegisterWorkload.CAS);
  }
}
