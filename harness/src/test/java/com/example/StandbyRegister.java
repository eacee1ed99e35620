package com.example;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import org.jspecify.annotations.Nullable;

/**
 * A register on process 0, which refuses calls while it starts. Process 1 takes over after a long
 * silence, and the bug is that it then has none of the data. No timer shows either time.
 */
public class StandbyRegister extends NodeFactory<Object> {
  private static final long START_UP_NANOS = SECONDS.toNanos(7);
  private static final long SILENCE_NANOS = SECONDS.toNanos(20);

  record Reply(Request request, @Nullable Long value) {}

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register().withoutCas()).judgedFor("linearizable").threaded();
  }

  @Override
  public Node<Object> create(Environment<Object> environment) {
    long started = System.nanoTime();
    return new Node<>() {
      private @Nullable Long value;
      private boolean waiting;
      private long askedAt;

      @Override
      public synchronized void onCall(Request request) {
        long now = System.nanoTime();
        if (now - started < START_UP_NANOS) {
          environment.fail(request);
        } else if (environment.self() == 1 && waiting && now - askedAt > SILENCE_NANOS) {
          environment.ok(request, apply(request));
        } else if (waiting) {
          environment.fail(request);
        } else {
          waiting = true;
          askedAt = now;
          environment.send(0, request);
          awaitReply(request);
        }
      }

      @Override
      public synchronized void onMessage(int from, Object message) {
        if (message instanceof Request request) {
          environment.send(from, new Reply(request, apply(request)));
        } else if (message instanceof Reply reply) {
          waiting = false;
          environment.ok(reply.request(), reply.value());
          notifyAll();
        }
      }

      @SuppressWarnings("WaitNotInLoop") // To give up early does no harm.
      private void awaitReply(Request request) {
        try {
          wait(100);
        } catch (InterruptedException e) {
          throw new IllegalStateException(e);
        }
        if (waiting) {
          environment.info(request);
        }
      }

      private @Nullable Long apply(Request request) {
        if (request.argument() instanceof Long written) {
          value = written;
          return null;
        }
        return value;
      }
    };
  }
}
