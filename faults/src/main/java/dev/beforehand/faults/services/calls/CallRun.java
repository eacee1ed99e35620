package dev.beforehand.faults.services.calls;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.Deployment;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.live.LiveRun;
import dev.beforehand.faults.services.runner.FaultInjector;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One run of a workload through a real driver. It goes on until calls succeed after the faults. */
final class CallRun implements Deployment {
  private static final int CALLS_AFTER_HEALING = 50;
  private static final DurationRange THINK = new DurationRange(0, 50 * Durations.MILLISECOND);

  private final CallSession session;
  private final FaultInjector injector;
  private final LiveRun run;
  private final LiveClients<?> clients;
  private int successesSinceHealing;

  CallRun(CallSession session, Workload<?> workload, FaultInjector injector, long seed) {
    this.session = session;
    this.injector = injector;
    run = new LiveRun(session.recorder.startClock());
    long patience = session.settings.patience().toNanos();
    // A call that hangs is ended by its client before the workload's timeout can be reached.
    var load =
        new LiveClients.Load(
            session.settings.clients(),
            THINK,
            THINK,
            session.settings.lease().toNanos(),
            2 * patience,
            patience);
    clients = new LiveClients<>(run, this, workload, load, new SplittableRandom(seed));
  }

  Ending play(List<Fault> plan) throws InterruptedException {
    try (run) {
      run.execute(
          () -> {
            run.follow(plan, this, () -> {});
            IntStream.range(0, session.settings.clients()).forEach(clients::start);
          });
      Ending ending = run.await();
      String untested = clients.tally().whyUntested(clients.ranOutOfCalls());
      if (untested != null) {
        session.markUntested(untested);
      }
      return ending;
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "an answer of the adapter does not fit the workload: " + e.getMessage());
    }
  }

  @Override
  public boolean wantsCalls(int client) {
    return successesSinceHealing < CALLS_AFTER_HEALING;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
  public void send(Call call, Consumer<Completion> done) {
    session.recordCall(call.client(), call.invocation(), call.isFinal());
    session.start(
        () -> {
          try {
            Completion end = session.send(call.client(), call.invocation());
            if (end.outcome() == EventType.INFO) {
              // Each call of unknown outcome makes the history harder to judge.
              TimeUnit.NANOSECONDS.sleep(session.settings.lease().toNanos() / 4);
            }
            run.execute(() -> done.accept(end));
          } catch (RuntimeException | Error e) {
            run.fail(e);
          }
        });
  }

  @Override
  public void ended(Call call, Completion end, long time) {
    session.recordEnd(call.client(), call.invocation(), end);
    successesSinceHealing += end.outcome() == EventType.OK && call.time() > run.healedAt() ? 1 : 0;
  }

  @Override
  public FaultTracker.InjectedFault begin(Fault fault) throws InterruptedException {
    if (fault.kind() == FaultKind.CRASH) {
      run.execute(() -> clients.crash(injector.clientOf(fault)));
    }
    return injector.apply(fault);
  }
}
