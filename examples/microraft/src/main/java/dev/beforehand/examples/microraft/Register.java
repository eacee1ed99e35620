package dev.beforehand.examples.microraft;

import dev.beforehand.impl.Request;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.workloads.RegisterWorkload;
import io.microraft.statemachine.StateMachine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The replicated state machine: one register, which applies a request once however often it comes.
 */
final class Register implements StateMachine {

  /** The outcome of a request. Only a cas can fail, and only a read has a value. */
  record Reply(Request request, boolean succeeded, @Nullable Object value) {
    void answer(Environment<?> environment) {
      if (succeeded) {
        environment.ok(request, value);
      } else {
        environment.fail(request);
      }
    }
  }

  private record Snapshot(@Nullable Object value, Map<Integer, Reply> lastReplies) {}

  private @Nullable Object value;
  private Map<Integer, Reply> lastReplies = new HashMap<>();

  static boolean isRead(Request request) {
    return request.name().equals(RegisterWorkload.READ);
  }

  @Override
  public Object runOperation(long commitIndex, Object operation) {
    if (!(operation instanceof Request request)) {
      return operation;
    }
    if (isRead(request)) {
      return new Reply(request, true, value);
    }
    return lastReplies.compute(
        request.client(),
        (client, last) ->
            last != null && last.request().number() >= request.number() ? last : update(request));
  }

  private Reply update(Request request) {
    if (request.argument() instanceof List<?> cas) {
      boolean matches = Objects.equals(value, cas.get(0));
      value = matches ? cas.get(1) : value;
      return new Reply(request, matches, null);
    }
    value = request.argument();
    return new Reply(request, true, null);
  }

  @Override
  public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
    chunks.accept(new Snapshot(value, Map.copyOf(lastReplies)));
  }

  @Override
  public void installSnapshot(long commitIndex, List<Object> chunks) {
    Snapshot snapshot = (Snapshot) chunks.get(0);
    value = snapshot.value();
    lastReplies = new HashMap<>(snapshot.lastReplies());
  }

  @Override
  public Object getNewTermOperation() {
    return "new term";
  }
}
