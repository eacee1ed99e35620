package com.example;

import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;

/** The service of the manual's page on operations: P0 keeps a count for the others. */
public final class CentralCounter implements Service<Long, CentralCounter.Message> {
  public sealed interface Message {}

  public record Ask(Request request) implements Message {}

  public record Answer(Request request, Long result) implements Message {}

  @Override
  public Traits traits() {
    return Traits.of(new CounterWorkload()).servers(1);
  }

  @Override
  public Long initial(Context<Message> context) {
    return 0L;
  }

  @Override
  public Long onCall(Long count, Request request, Context<Message> context) {
    context.send(0, new Ask(request));
    return count;
  }

  @Override
  public Long onMessage(Long count, Received<Message> received, Context<Message> context) {
    if (received.message() instanceof Answer answer) {
      context.ok(answer.request(), answer.result());
      return count;
    }
    Request request = ((Ask) received.message()).request();
    boolean reads = request.name().equals("read");
    context.send(request.client(), new Answer(request, reads ? count : null));
    return reads ? count : count + (Long) request.argument();
  }

  /** The manual's test of this service. */
  public static void check(int runs) {
    Experiment counter =
        Beforehand.test(CentralCounter.class).property(new Linearizable().model(new Counter()));
    counter.runs(runs).reportTo(null);
    counter.faults("delay").assertHolds();
    counter.faults("duplicate").assertViolates("linearizable");
  }
}
