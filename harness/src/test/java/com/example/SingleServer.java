package com.example;

import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The manual's mutable node: a register that process 0 keeps on its disk. */
@SuppressWarnings("FutureReturnValueIgnored") // The simulator reports what a task throws.
public class SingleServer extends NodeFactory<Object> {
  record Reply(Request request, @Nullable Long value) {}

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register().withoutCas());
  }

  @Override
  public Node<Object> create(Environment<Object> environment) {
    return new Node<>() {
      @Override
      public void onCall(Request request) {
        environment.send(0, request);
        environment.scheduler().schedule(() -> environment.info(request), 1, TimeUnit.SECONDS);
      }

      @Override
      public void onMessage(int from, Object message) {
        if (message instanceof Reply reply) {
          environment.ok(reply.request(), reply.value());
        } else if (message instanceof Request write && write.argument() instanceof Long value) {
          environment.store().put("x", value);
          environment.send(from, new Reply(write, null));
        } else if (message instanceof Request read) {
          Long value = environment.store().get("x", Long.class).orElse(null);
          environment.send(from, new Reply(read, value));
        }
      }
    };
  }
}
