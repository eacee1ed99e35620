package dev.beforehand.benchmarks;

import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import org.jspecify.annotations.Nullable;

/**
 * A register that process 0 serves through its executor. That is a thread of its own if the
 * parameter {@code threaded} is set.
 */
public final class QueuedRegister extends NodeFactory<Object> {
  record Reply(Request request, @Nullable Long value) {}

  private final boolean threaded;

  public QueuedRegister(Parameters parameters) {
    threaded = parameters.flag("threaded", false);
  }

  @Override
  public Traits traits() {
    Traits traits = Traits.of(Workloads.register().withoutCas());
    return threaded ? traits.threaded() : traits;
  }

  @Override
  public Node<Object> create(Environment<Object> environment) {
    return new Node<>() {
      private @Nullable Long value;

      @Override
      public void onCall(Request request) {
        environment.send(0, request);
      }

      @Override
      public void onMessage(int from, Object message) {
        if (message instanceof Reply reply) {
          environment.ok(reply.request(), reply.value());
        } else {
          environment.scheduler().execute(() -> serve(from, (Request) message));
        }
      }

      private void serve(int client, Request request) {
        if (request.argument() instanceof Long written) {
          value = written;
          environment.send(client, new Reply(request, null));
        } else {
          environment.send(client, new Reply(request, value));
        }
      }
    };
  }
}
