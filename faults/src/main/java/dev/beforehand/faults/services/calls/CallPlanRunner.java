package dev.beforehand.faults.services.calls;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.services.CallClient;
import dev.beforehand.faults.services.runner.FaultInjector;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.histories.Ending;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.Set;

/** Runs a workload through a real driver under a seeded fault plan. */
public final class CallPlanRunner extends PlanRunner<CallSession> {
  private final CallClient.Connector connector;
  private final Workload<?> workload;

  public CallPlanRunner(
      CallClient.Connector connector,
      Workload<?> workload,
      ServiceSettings settings,
      Set<FaultKind> faults) {
    super(
        settings,
        CallCaseRunner.bypassCheck(
            connector, WorkloadCalls.samples(workload, settings.clients()), settings),
        faults,
        KINDS);
    this.connector = connector;
    this.workload = workload;
  }

  @Override
  protected CallSession newSession(RunningServers servers) {
    return new CallSession(
        connector, WorkloadCalls.samples(workload, settings.clients()), settings, servers);
  }

  @Override
  protected Ending play(CallSession session, FaultInjector injector, List<Fault> plan, long seed)
      throws InterruptedException {
    session.addPreparer();
    return new CallRun(session, workload, injector, seed).play(plan);
  }
}
