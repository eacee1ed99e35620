package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.locks.cuts.LockCaseRunner;
import dev.beforehand.faults.services.runner.FaultInjector;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.histories.Ending;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs clients of a real lock under a seeded fault plan or a script. */
public final class LockPlanRunner extends PlanRunner<LockSession> {
  private final LockRunSettings setup;
  private final Script.@Nullable Steps script;

  /** A script takes the place of the faults. */
  public LockPlanRunner(
      LockRunSettings setup, Set<FaultKind> faults, Script.@Nullable Steps script) {
    super(
        setup.service(),
        LockCaseRunner.bypassCheck(setup),
        script == null ? faults : Set.of(),
        KINDS);
    this.setup = setup;
    this.script = script;
  }

  @Override
  protected LockSession newSession(RunningServers servers) {
    return new LockSession(setup, servers);
  }

  @Override
  protected Ending play(LockSession session, FaultInjector injector, List<Fault> plan, long seed)
      throws InterruptedException {
    AttemptPace pace = AttemptPace.forRun(setup.lease(), script != null);
    return new LockRun(session, injector, pace, seed).play(script, plan);
  }
}
