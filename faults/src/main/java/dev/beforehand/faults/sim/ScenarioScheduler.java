package dev.beforehand.faults.sim;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.faults.run.ClientDriver;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.run.PhysicalStart;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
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
  private final ClientDriver clients;
  private final ActiveFaults activeFaults;
  private final TerminationDetector termination;
  private final SimulatedNetwork network;
  private final @Nullable ReactiveScheduler reactive;
  private final boolean neverQuiet;

  private final @Nullable PendingMove[] restarts;
  // A fault may first take effect in the middle of a move, and is noted right after it.
  private final List<Fault> unrecordedFaults = new ArrayList<>();
  private final List<PendingMove> plannedCrashes = new ArrayList<>();
  private @Nullable PendingMove crashWithinStep;
  private boolean firingTimer;

  ScenarioScheduler(StepFunction function, Scenario scenario, Header header, SimulationMode mode) {
    int nodes = scenario.nodes();
    this.scenario = scenario;
    this.random = new SplittableRandom(scenario.seed());
    this.cluster = new SimulatedCluster(function, header, mode, this);
    cluster.startClocksAt(PhysicalStart.of(function, scenario));
    this.clients = new ClientDriver(scenario, function.traits(), queue, random);
    this.activeFaults = new ActiveFaults(scenario.plan(), random, unrecordedFaults::add);
    this.network = new SimulatedNetwork(scenario, random, queue, activeFaults);
    this.termination =
        new TerminationDetector(scenario, function.traits(), clients, cluster, network);
    this.reactive =
        scenario.reactive() == null
            ? null
            : new ReactiveScheduler(
                new ReactiveRun(scenario, function, queue, cluster, network), clients);
    this.neverQuiet = function.traits().isNeverQuiet();
    this.restarts = new PendingMove[nodes];
  }

  /** Runs to the end, or leaves the run unsettled after so many moves. */
  Run run(long maxMoves) {
    clients.start();
    for (Fault fault : scenario.plan()) {
      if (fault.kind() == FaultKind.CRASH || fault.kind() == FaultKind.RESTART) {
        PendingMove crash = queue.schedule(Kind.CRASH, fault.process(), 0, fault.startNanos());
        crash.downNanos = fault.kind() == FaultKind.CRASH ? -1 : fault.durationNanos();
        plannedCrashes.add(crash);
      }
    }
    cluster.start(random::nextInt);
    finishCutStep();
    recordFaults(0);
    for (long moves = 0; moves < maxMoves && !cluster.hasFailed(); moves++) {
      PendingMove next = queue.peek();
      if (clients.wantsToAskAlone() && askAlone(next)) {
        next = queue.peek();
      }
      if ((next == null || next.time > termination.healed()) && clients.wantsFinalCall()) {
        clients.makeFinalCall(
            Math.max(termination.healed(), cluster.time()), termination.patience());
        next = queue.peek();
      }
      if (next == null) {
        return cluster.finish(clients.settled());
      }
      long time = next.time;
      Ending ending = termination.endingBefore(time);
      if (ending != null) {
        return cluster.finish(ending);
      }
      int steps = cluster.trace().size();
      execute(queue.take());
      recordFaults(time);
      if (reactive != null && cluster.trace().size() > steps && next.kind != Kind.CRASH) {
        reactive.onStep(cluster.trace().get(steps));
      }
    }
    return cluster.finish(Ending.UNSETTLED);
  }

  /** Lets a client ask alone, if the load is done and no fault is left to act. */
  private boolean askAlone(@Nullable PendingMove next) {
    long healed = termination.healed();
    if (!clients.isDone() || (next != null && next.time <= healed)) {
      return false;
    }
    // A lease that is read off the clock shows in no timer, and a silent run waits for free.
    boolean waitsLong = cluster.readsClock() && !cluster.hasTimers() && !neverQuiet;
    return clients.askAlone(
        Math.max(healed, cluster.time()),
        Math.max(termination.patience(), waitsLong ? 3600 * Durations.SECOND : 0),
        neverQuiet || cluster.readsClock());
  }

  private void execute(PendingMove entry) {
    int process = entry.process;
    if (entry.kind == Kind.CRASH) {
      crash(entry);
      return;
    }
    if ((reactive != null && reactive.intercepts(entry)) || crashesBeforeOwnStep(entry)) {
      return;
    }
    boolean down = cluster.phase(process) == Phase.DOWN;
    if (entry.kind != Kind.LOSE && entry.kind != Kind.RESTART) {
      int sender = entry.message == null ? -1 : entry.peer;
      long until = activeFaults.blockedUntil(sender, process, entry.time);
      if (until > entry.time) {
        boolean last = entry.kind == Kind.TIMER && scenario.bias().timersWakeLast();
        queue.postpone(entry, last ? until + 1 : until);
        return;
      }
    }
    firingTimer = entry.kind == Kind.TIMER;
    if (firingTimer && termination.isWindingDown(entry.time)) {
      return;
    }
    if ((entry.kind == Kind.REQUEST || entry.kind == Kind.RELEASE) && !admitCall(entry)) {
      return;
    }
    if (entry.driftNanos != 0) {
      activeFaults.timerDrifted(process, entry.setAt, entry.time);
    }
    long skew = down && entry.kind != Kind.RESTART ? 0 : activeFaults.skew(process, entry.time);
    recordFaults(entry.time);
    Move move =
        new Move(
            entry.kind,
            entry.time,
            process,
            entry.peer,
            position(entry),
            skew,
            entry.timer,
            null,
            Math.max(0, -entry.driftNanos),
            List.of());
    // A local event, application message or duplicate may find its process down.
    if (cluster.allows(move)) {
      cluster.make(move);
      finishCutStep();
      if (entry.kind == Kind.DELIVER && !down) {
        network.onDelivered(entry);
      }
      double wakeRate = scenario.bias().wakeRate();
      if (wakeRate > 0
          && (entry.kind == Kind.DELIVER || entry.kind == Kind.RELEASE)
          && random.nextDouble() < wakeRate) {
        clients.wake(random.nextInt(scenario.nodes()), entry.time);
      }
    }
  }

  /** Whether a client's call is made now. The scenario's bias may put it off. */
  private boolean admitCall(PendingMove call) {
    if (call.kind == Kind.REQUEST && mayHideAStall()) {
      clients.withhold(call.process);
      return false;
    }
    if (call.kind == Kind.REQUEST && waitsForHealing(call)) {
      queue.postpone(call, termination.healed() + scenario.load().think().draw(random));
      return false;
    }
    if (scenario.bias().timerRaceNanos() > 0
        && !call.raced
        && (raceWithRelease(call) || raceWithTimer(call))) {
      return false;
    }
    if (call.kind == Kind.REQUEST) {
      clients.countRequest(call.process);
    }
    network.onClientCall();
    return true;
  }

  private boolean waitsForHealing(PendingMove request) {
    return scenario.bias().lastCallsWait()
        && clients.requestsLeft(request.process) == 1
        && request.time < termination.healed()
        && scenario.plan().stream().anyMatch(fault -> fault.startNanos() <= request.time);
  }

  private boolean mayHideAStall() {
    boolean withholds =
        switch (scenario.bias().withholding()) {
          case NEVER -> false;
          case IN_SILENCE -> cluster.inFlight() == 0;
          case ALWAYS -> true;
        };
    return withholds && clients.hasWaitingClient() && !cluster.anyIs(Phase.HOLDING);
  }

  /**
   * Now and then puts a request off until just before a long hold ends, when whatever can expire
   * during that hold has done so.
   */
  private boolean raceWithRelease(PendingMove call) {
    if (call.kind != Kind.REQUEST || !cluster.anyIs(Phase.HOLDING) || random.nextBoolean()) {
      return false;
    }
    long lead = new DurationRange(0, 6 * scenario.latency().maxNanos()).draw(random);
    List<PendingMove> releases =
        queue.select(entry -> entry.kind == Kind.RELEASE && entry.time - lead > call.time);
    if (releases.isEmpty()) {
      return false;
    }
    call.raced = true;
    queue.postpone(call, releases.get(0).time - lead);
    return true;
  }

  /** Now and then puts a call off until its messages will arrive about as some timer runs out. */
  private boolean raceWithTimer(PendingMove call) {
    call.raced = true;
    long latest =
        Math.min(clients.deadline(call.process), call.time + scenario.bias().timerRaceNanos());
    List<PendingMove> rivals =
        random.nextInt(3) > 0
            ? List.of()
            : queue.select(entry -> entry.kind == Kind.TIMER && entry.time <= latest);
    if (rivals.isEmpty()) {
      return false;
    }
    long lead = new DurationRange(0, 2 * scenario.latency().maxNanos()).draw(random);
    queue.postpone(
        call, Math.max(call.time, rivals.get(random.nextInt(rivals.size())).time - lead));
    return true;
  }

  private int position(PendingMove entry) {
    SentMessage message = entry.message;
    if (message == null) {
      return entry.choice;
    }
    SimulatedLink link = cluster.link(entry.peer, entry.process);
    return entry.kind == Kind.DUPLICATE ? link.deliveredSince(message) : link.positionOf(message);
  }

  /**
   * A crash of a drawn plan that is about to come may fall within this step, above all if it was
   * aimed at the step.
   */
  @Override
  public int outputsBeforeCrash(int process, Step step, int outputs) {
    for (PendingMove crash : plannedCrashes) {
      long lead = crash.time - cluster.time();
      if (crash.process == process
          && !crash.cancelled
          && scenario.longestFaultNanos() > 0
          && lead <= scenario.latency().maxNanos()
          && random.nextInt(lead <= 1 ? 2 : 8) == 0) {
        crashWithinStep = crash;
        return 1 + random.nextInt(outputs - 1);
      }
    }
    crashWithinStep = reactive == null ? null : reactive.crashWithin(process, step);
    return crashWithinStep == null ? 0 : 1 + random.nextInt(outputs - 1);
  }

  /**
   * A message to oneself and a timer of no length take no time, so no fault could fall between them
   * and the step that caused them. A drawn one that is aimed just after that step may.
   */
  private boolean crashesBeforeOwnStep(PendingMove entry) {
    boolean own =
        entry.kind == Kind.DELIVER
            ? entry.peer == entry.process
            : entry.kind == Kind.TIMER && entry.setAt == entry.time;
    if (!own || scenario.longestFaultNanos() == 0) {
      return false;
    }
    activeFaults.hasten(entry.process, entry.time);
    for (PendingMove crash : plannedCrashes) {
      if (crash.process == entry.process
          && !crash.cancelled
          && crash.time == entry.time + 1
          && random.nextInt(3) == 0) {
        queue.postpone(entry, entry.time);
        crashWithinStep = crash;
        finishCutStep();
        return true;
      }
    }
    return false;
  }

  private void finishCutStep() {
    PendingMove crash = crashWithinStep;
    if (crash != null && !cluster.hasFailed()) {
      PendingMove early = queue.schedule(Kind.CRASH, crash.process, 0, cluster.time());
      early.downNanos = crash.downNanos;
      crash.cancel();
      crash(early);
    }
    crashWithinStep = null;
  }

  private void crash(PendingMove entry) {
    entry.cancel();
    int process = entry.process;
    PendingMove restart = restarts[process];
    if (cluster.phase(process) == Phase.DOWN) {
      if (entry.downNanos < 0 && restart != null) {
        restart.cancelled = true;
      }
    } else if (crashWithinStep != null
        || !clients.isDone()
        || cluster.anyIs(Phase.DOWN)
        || cluster.hasTimers()) {
      // A crash after the last call and timer would test nothing, and must not count as applied.
      cluster.make(Move.of(Kind.CRASH, process).at(entry.time));
      for (int receiver : network.loseInCrash(process)) {
        cluster.make(Move.between(Kind.LOSE_IN_CRASH, receiver, process, 0).at(entry.time));
      }

      restarts[process] =
          entry.downNanos < 0
              ? null
              : queue.schedule(Kind.RESTART, process, 0, entry.time + entry.downNanos);
    }
  }

  @Override
  public void onSend(int from, int to, SentMessage message) {
    network.send(from, to, message, cluster.time());
    if (firingTimer) {
      termination.onTimerMessage();
    }
  }

  @Override
  public void onTimerSet(int process, Effect.SetTimer effect, SimulatedTimers.Timer timer) {
    long now = cluster.time();
    long due = activeFaults.timerDue(process, now, effect.delayNanos());
    PendingMove entry = queue.schedule(Kind.TIMER, process, 0, due);
    entry.setAt = now;
    entry.driftNanos = due - now - effect.delayNanos();
    entry.timer = effect.name();
    timer.move = entry;
    if (!effect.meansNever()) {
      onEffect(process, effect);
    }
  }

  @Override
  public void onEffect(int process, Effect effect) {
    clients.observe(process, effect, cluster.time());
    termination.observe(effect);
  }

  private void recordFaults(long time) {
    if (unrecordedFaults.isEmpty()) {
      return;
    }
    for (int i = 0; i < unrecordedFaults.size() && !cluster.hasFailed(); i++) {
      Fault fault = unrecordedFaults.get(i);
      AppliedFault applied = fault.applied(fault.startNanos(), fault.endNanos());
      cluster.make(new Move(Kind.NOTE, time, 0, 0, 0, 0, null, applied));
    }
    unrecordedFaults.clear();
  }
}
