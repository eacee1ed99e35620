package dev.beforehand.faults.sim;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.faults.run.LockWorkload;
import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the moves of one simulated run. It draws latencies, client calls and the effects of
 * faults from the scenario's seed, and gives the moves to the cluster in order of virtual time.
 */
final class ScenarioScheduler implements SimulatedCluster.EffectListener {
  private final Scenario scenario;
  private final SplittableRandom random;
  private final EventQueue queue = new EventQueue();
  private final SimulatedCluster cluster;
  private final LockWorkload workload;
  private final ActiveFaults activeFaults;
  private final TerminationDetector termination;
  private final long[] lastArrivals;
  private final List<Map<String, PendingMove>> timers = new ArrayList<>();
  private final @Nullable PendingMove[] restarts;
  // A fault may first take effect in the middle of a move, and is noted right after it.
  private final List<Fault> unrecordedFaults = new ArrayList<>();

  ScenarioScheduler(StepFunction function, Scenario scenario, Header header, SimulationMode mode) {
    int nodes = scenario.nodes();
    this.scenario = scenario;
    this.random = new SplittableRandom(scenario.seed());
    this.cluster = new SimulatedCluster(function, header, mode, this);
    this.workload = new LockWorkload(scenario, queue, random);
    this.activeFaults = new ActiveFaults(scenario.plan(), random, unrecordedFaults::add);
    this.termination = new TerminationDetector(scenario, function.traits(), workload, cluster);
    this.lastArrivals = new long[nodes * nodes];
    this.restarts = new PendingMove[nodes];
    for (int process = 0; process < nodes; process++) {
      timers.add(new HashMap<>());
    }
  }

  Run run() {
    workload.start();
    for (Fault fault : scenario.plan()) {
      if (fault.kind() == FaultKind.CRASH || fault.kind() == FaultKind.RESTART) {
        queue.schedule(Kind.CRASH, fault.process(), 0, fault.startNanos()).downNanos =
            fault.kind() == FaultKind.CRASH ? -1 : fault.durationNanos();
      }
    }
    cluster.start();
    recordFaults(0);
    for (PendingMove next = queue.take(); next != null; next = queue.take()) {
      Ending ending = cluster.hasFailed() ? Ending.UNSETTLED : termination.endingBefore(next.time);
      if (ending != null) {
        return cluster.finish(ending);
      }
      long time = next.time;
      execute(next);
      recordFaults(time);
    }
    return cluster.finish(Ending.SETTLED);
  }

  private void execute(PendingMove entry) {
    int process = entry.process;
    if (entry.kind == Kind.CRASH) {
      crash(entry);
      return;
    }
    boolean down = cluster.phase(process) == Phase.DOWN;
    if (entry.kind != Kind.LOSE && entry.kind != Kind.RESTART) {
      int sender = entry.message == null ? -1 : entry.peer;
      long until = activeFaults.blockedUntil(sender, process, entry.time);
      if (until > entry.time) {
        queue.postpone(entry, until);
        return;
      }
    }
    if (entry.kind == Kind.TIMER && termination.isWindingDown(entry.time)) {
      return;
    }
    if (entry.kind == Kind.REQUEST) {
      workload.countRequest(process);
    }
    long skew = down && entry.kind != Kind.RESTART ? 0 : activeFaults.skew(process, entry.time);
    recordFaults(entry.time);
    Move move =
        new Move(
            entry.kind, entry.time, process, entry.peer, position(entry), skew, entry.timer, null);
    // A local event, application message or duplicate may find its process down.
    if (cluster.allows(move)) {
      cluster.make(move);
      if (entry.kind == Kind.DELIVER && !down) {
        maybeDuplicate(entry);
      }
    }
  }

  private int position(PendingMove entry) {
    MessageEnvelope message = entry.message;
    if (message == null) {
      return 0;
    }
    SimulatedLink link = cluster.link(entry.peer, entry.process);
    return entry.kind == Kind.DUPLICATE ? link.deliveredSince(message) : link.positionOf(message);
  }

  private void crash(PendingMove entry) {
    int process = entry.process;
    PendingMove restart = restarts[process];
    if (cluster.phase(process) == Phase.DOWN) {
      if (entry.downNanos < 0 && restart != null) {
        restart.cancelled = true;
      }
    } else if (!workload.isDone() || cluster.anyIs(Phase.DOWN)) {
      // A crash after the workload would test nothing, and must not count as applied.
      cluster.make(Move.of(Kind.CRASH, process).at(entry.time));
      timers.get(process).values().forEach(timer -> timer.cancelled = true);
      restarts[process] =
          entry.downNanos < 0
              ? null
              : queue.schedule(Kind.RESTART, process, 0, entry.time + entry.downNanos);
    }
  }

  private void maybeDuplicate(PendingMove first) {
    long lag = activeFaults.lag(FaultKind.DUPLICATE, first.peer, first.process, first.time);
    if (lag >= 0) {
      queue.schedule(Kind.DUPLICATE, first.process, first.peer, first.time + lag).message =
          first.message;
    }
  }

  @Override
  public void onSend(int from, int to, MessageEnvelope message) {
    long now = cluster.time();
    if (activeFaults.lag(FaultKind.LOSS, from, to, now) >= 0) {
      queue.schedule(Kind.LOSE, to, from, now).message = message;
      return;
    }
    int link = from * scenario.nodes() + to;
    long travel =
        from == to ? 0 : scenario.latency().draw(random) + activeFaults.delay(from, to, now);
    long arrival = Math.max(lastArrivals[link], now + travel);
    long lag = activeFaults.lag(FaultKind.REORDER, from, to, now);
    if (lag < 0) {
      lastArrivals[link] = arrival;
    }
    queue.schedule(Kind.DELIVER, to, from, arrival + Math.max(0, lag)).message = message;
  }

  @Override
  public void onEffect(int process, Effect effect) {
    PendingMove replaced = null;
    if (effect instanceof Effect.SetTimer timer) {
      PendingMove entry =
          queue.schedule(Kind.TIMER, process, 0, cluster.time() + timer.delayNanos());
      entry.timer = timer.name();
      replaced = timers.get(process).put(timer.name(), entry);
      termination.allowFor(timer.delayNanos());
    } else if (effect instanceof Effect.CancelTimer timer) {
      replaced = timers.get(process).remove(timer.name());
    } else {
      workload.observe(process, effect, cluster.time());
    }
    if (replaced != null) {
      replaced.cancelled = true;
    }
  }

  private void recordFaults(long time) {
    for (int i = 0; i < unrecordedFaults.size() && !cluster.hasFailed(); i++) {
      Fault fault = unrecordedFaults.get(i);
      AppliedFault applied = fault.applied(fault.startNanos(), fault.endNanos());
      cluster.make(new Move(Kind.NOTE, time, 0, 0, 0, 0, null, applied));
    }
    unrecordedFaults.clear();
  }
}
