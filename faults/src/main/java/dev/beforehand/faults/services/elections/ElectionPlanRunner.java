package dev.beforehand.faults.services.elections;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.LiveRun;
import dev.beforehand.faults.services.ElectionClient;
import dev.beforehand.faults.services.runner.FaultInjector;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.histories.Ending;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs an election under a seeded fault plan, whose faults are aimed at the leader. */
public final class ElectionPlanRunner extends PlanRunner<ElectionSession> {
  /** There is no pause, since a library's threads cannot be stopped. */
  public static final Set<FaultKind> SUPPORTED =
      KINDS.stream()
          .filter(kind -> kind != FaultKind.PAUSE)
          .collect(Collectors.toUnmodifiableSet());

  private final ElectionClient.Connector connector;

  public ElectionPlanRunner(
      ElectionClient.Connector connector, ServiceSettings settings, Set<FaultKind> faults) {
    super(settings, ElectionCaseRunner.bypassCheck(connector, settings), faults, SUPPORTED);
    this.connector = connector;
  }

  @Override
  protected ElectionSession newSession(RunningServers servers) {
    return new ElectionSession(connector, settings, servers);
  }

  @Override
  protected Ending play(
      ElectionSession session, FaultInjector injector, List<Fault> plan, long seed)
      throws InterruptedException {
    List<Integer> candidates = IntStream.range(0, settings.clients()).boxed().toList();
    for (int client : candidates) {
      session.insistOnStanding(client);
    }
    if (!session.await(() -> session.leader() >= 0, settings.patience().toNanos())) {
      return session.gaveUp();
    }
    try (LiveRun run = new LiveRun(System.nanoTime())) {
      run.execute(
          () ->
              run.follow(
                  plan,
                  fault -> injector.apply(onLeader(session, injector, fault)),
                  () -> run.stop(Ending.SETTLED)));
      Future<?> healed = session.start(run::await);
      session.await(healed::isDone, Long.MAX_VALUE);
      session.join(healed);
    }
    return session.requireLeaders(candidates);
  }

  /** The fault with its client replaced by the leader, if there are both. */
  private static Fault onLeader(ElectionSession session, FaultInjector injector, Fault fault) {
    int client = injector.clientOf(fault);
    int leader = session.leader();
    // A clock that is ahead does its harm in a candidate that waits.
    if (client < 0 || leader < 0 || fault.kind() == FaultKind.SKEW) {
      return fault;
    }
    int shift = leader - client;
    return fault.process() > fault.peer()
        ? fault.on(fault.process() + shift, fault.peer(), fault.group())
        : fault.on(fault.process(), fault.peer() + shift, fault.group());
  }
}
