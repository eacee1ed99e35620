package dev.beforehand.harness.workloads;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Bugs of services that only a late call or a late timer shows. */
class ServiceSearchTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private enum Flaw {
    NONE,
    FORGETS_OLD_REQUESTS,
    TRUSTS_ITS_TIMER_TO_BE_PUNCTUAL
  }

  private record Answer(Request request, @Nullable Object value) {}

  /** {@code dueAt} is when the server's timer is due, if it is set. */
  private record Server(@Nullable Object value, Set<Request> served, long dueAt) {}

  /** P0 keeps a register, and drops a request that it has served before. */
  private record Register(Flaw flaw) implements Service<Server, Object> {
    @Override
    public Traits traits() {
      return Traits.of(Workloads.register().withoutCas().withoutTimeout())
          .servers(1)
          .withoutClock();
    }

    @Override
    public Server initial(Context<Object> context) {
      return new Server(null, Set.of(), Long.MAX_VALUE);
    }

    @Override
    public Server onCall(Server server, Request request, Context<Object> context) {
      context.send(0, request);
      return server;
    }

    @Override
    public Server onMessage(Server server, Received<Object> received, Context<Object> context) {
      if (received.message() instanceof Answer answer) {
        context.ok(answer.request(), answer.value());
        return server;
      }
      Request request = (Request) received.message();
      Set<Request> served = new HashSet<>(server.served());
      if (!served.add(request)) {
        return server;
      }
      boolean overdue = context.now() - Duration.ofSeconds(1).toNanos() > server.dueAt();
      if (flaw == Flaw.TRUSTS_ITS_TIMER_TO_BE_PUNCTUAL && overdue) {
        throw new IllegalStateException("the timer is overdue");
      }
      boolean reads = request.argument() == null;
      context.send(request.client(), new Answer(request, reads ? server.value() : null));
      if (server.dueAt() == Long.MAX_VALUE) {
        context.setTimer("clean-up", TIMEOUT);
      }
      return new Server(
          reads ? server.value() : request.argument(),
          Set.copyOf(served),
          Math.min(server.dueAt(), context.now() + TIMEOUT.toNanos()));
    }

    @Override
    public Server onTimer(Server server, String timer, Context<Object> context) {
      boolean forgets = flaw == Flaw.FORGETS_OLD_REQUESTS;
      return new Server(server.value(), forgets ? Set.of() : server.served(), Long.MAX_VALUE);
    }
  }

  private static Experiment test(Flaw flaw, String fault) {
    return Beforehand.test(new Register(flaw)).faults(fault).reportTo(null);
  }

  @Test
  void aLastReadSeesWhatALateDuplicateDid() {
    test(Flaw.FORGETS_OLD_REQUESTS, "duplicate")
        .runs(500)
        .shrink(false)
        .assertViolates("linearizable");
    test(Flaw.NONE, "duplicate").runs(100).assertHolds();
  }

  @Test
  void afterAPauseAMessageMayComeBeforeAnOverdueTimer() {
    // With one client, each request is sent after the server has set its timer.
    Experiment punctual =
        test(Flaw.TRUSTS_ITS_TIMER_TO_BE_PUNCTUAL, "pause").nodes(2).shrink(false);
    Failure failure = punctual.assertViolates("handlers").outcome().failures().get(0);
    punctual.replay(failure.replayFile().get()).assertViolates("handlers");
    test(Flaw.TRUSTS_ITS_TIMER_TO_BE_PUNCTUAL, "delay").nodes(2).runs(100).assertHolds("progress");
  }
}
