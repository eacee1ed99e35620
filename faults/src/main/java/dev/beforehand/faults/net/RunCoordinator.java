package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.net.wire.EventLoop;
import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.net.wire.RunClock;
import dev.beforehand.faults.run.LockWorkload;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.ProgressTimeout;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One real run: it plays the clients, reads the journals and decides when the run is over. */
final class RunCoordinator {
  private static final long LEAD_NANOS = 5 * Durations.MILLISECOND;
  private static final long DRAIN_SECONDS = 15;

  /** How a run ends, and why it cannot be trusted, if so. */
  private record RunEnd(Ending ending, @Nullable RunDoubt doubt) {}

  private final RunResources resources;
  private final Scenario scenario;
  private final Traits traits;
  private final boolean narrate;
  private final HistoryAssembler assembler;
  private final List<RunResources.NodeAssignment> assignments;
  private final RunClock clock;
  private final LiveNodes liveNodes = new LiveNodes();
  private final CompletableFuture<RunEnd> end = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private final CompletableFuture<Void> built = new CompletableFuture<>();
  private final EventLoop loop = new EventLoop("conductor", this::fail);
  private final NodeFaultInjector injector;
  private final StallDetector stallDetector;
  private final LockWorkload workload;
  // The causes of the steps of each process that the plan restarts.
  private final Map<Integer, List<JournalEntry.StepCause>> earlierSteps = new HashMap<>();
  private volatile @Nullable Throwable failure;
  private @Nullable String handlerError;
  private boolean timersStopped;
  private boolean draining;

  RunCoordinator(
      RunResources resources,
      List<RunResources.NodeAssignment> assignments,
      Traits traits,
      int slowdown,
      boolean narrate,
      HistoryAssembler assembler) {
    this.resources = resources;
    this.scenario = resources.scenario();
    this.assignments = assignments;
    this.traits = traits;
    this.narrate = narrate;
    this.assembler = assembler;
    this.clock = new RunClock(System.nanoTime() + LEAD_NANOS, slowdown);
    this.injector = new NodeFaultInjector(this, resources, liveNodes, assembler, clock);
    this.stallDetector = new StallDetector(this, liveNodes, injector, scenario, clock);
    // Nothing that the clients plan may happen before the processes have begun.
    loop.soon(built::join);
    loop.soon(this::begin);
    this.workload =
        new LockWorkload(scenario, ClientMove::new, new SplittableRandom(scenario.seed()));
  }

  /** Runs to the end, and leaves the workers that live ready for another run. */
  Run run() {
    RunEnd how;
    try (loop) {
      try (injector) {
        built.complete(null);
        how = await();
        loop.soon(injector::stop);
      }
      drain();
    }
    if (failure instanceof InputException refusal) {
      throw refusal;
    } else if (failure != null) {
      throw new IllegalStateException("the run failed", failure);
    }
    Ending ending = handlerError == null ? how.ending() : Ending.failed(handlerError);
    return new Run(assembler.finish(ending), null, how.doubt());
  }

  /** The most that the machine held anything up, once the run is over. */
  long lateNanos() {
    return liveNodes.lateNanos();
  }

  /** Does something on the loop at this time of the run, unless the run is over by then. */
  void at(long time, Runnable task) {
    loop.at(
        Math.max(clock.nanoTimeOf(time), System.nanoTime()),
        () -> {
          if (!end.isDone()) {
            task.run();
            checkForEnd();
          }
        });
  }

  boolean isWorking() {
    return workload.hasScheduledCall() || workload.hasWaitingClient();
  }

  void stop(Ending ending) {
    end.complete(new RunEnd(ending, null));
  }

  void stopIncomplete(String why) {
    end.complete(new RunEnd(Ending.UNSETTLED, RunDoubt.incomplete(why)));
  }

  /**
   * Ends the run because a process or link has stopped unplanned, for a time that nobody measured.
   */
  void stopStalled(String why) {
    RunDoubt doubt = traits.isTimed() ? RunDoubt.untrustedTiming(why) : RunDoubt.incomplete(why);
    end.complete(new RunEnd(Ending.UNSETTLED, doubt));
  }

  void fail(Throwable thrown) {
    failure = Objects.requireNonNullElse(failure, thrown);
    stop(Ending.UNSETTLED);
  }

  void restart(int process, RunResources.NodeAssignment assignment) {
    for (NodeIncarnation other : peersOf(process)) {
      other.send(
          new NodeCommand.AddPeer(
              new NodeCommand.Peer(
                  process, assignment.incarnation(), assignment.proxy(other.process, process))));
    }
    NodeIncarnation incarnation = addIncarnation(process, assignment);
    startProcess(incarnation, assignment);
  }

  private void begin() {
    for (Fault fault : scenario.plan()) {
      if (fault.kind() == FaultKind.RESTART) {
        earlierSteps.put(fault.process(), new ArrayList<>());
      }
    }
    for (int process = 0; process < assignments.size(); process++) {
      addIncarnation(process, assignments.get(process));
    }
    liveNodes
        .all()
        .forEach(incarnation -> startProcess(incarnation, assignments.get(assignments.size() - 1)));
    injector.start();
    stallDetector.scheduleRound(workload, assembler);
  }

  private NodeIncarnation addIncarnation(int process, RunResources.NodeAssignment assignment) {
    NodeIncarnation incarnation =
        new NodeIncarnation(
            process, assignment.incarnation(), assignment.connection(), scenario.nodes());
    liveNodes.add(incarnation);
    incarnation.connection.listen(
        new NodeConnection.JournalListener() {
          @Override
          public void entry(JournalEntry entry) {
            loop.soon(() -> onJournalEntry(incarnation, entry));
          }

          @Override
          public void end() {
            loop.soon(() -> onJournalEnd(incarnation));
          }
        });
    return incarnation;
  }

  /** Tells a process its part, with the proxies that the latest seat knows of. */
  private void startProcess(NodeIncarnation incarnation, RunResources.NodeAssignment latest) {
    int self = incarnation.process;
    List<NodeCommand.Peer> peers =
        peersOf(self).stream()
            .map(
                other ->
                    new NodeCommand.Peer(
                        other.process, other.id, latest.proxy(self, other.process)))
            .toList();
    RunClock theirs = new RunClock(clock.origin() + resources.clockOffset(), clock.slowdown());
    List<JournalEntry.StepCause> past = earlierSteps.getOrDefault(self, List.of());
    incarnation.sendCall(
        new NodeCommand.StartProcess(
            self, incarnation.id, scenario, theirs, narrate, peers, past, assembler.sentBy(self)));
  }

  /** One that is being killed may have lost its proxies before its journal has ended. */
  private List<NodeIncarnation> peersOf(int process) {
    return liveNodes.all().stream()
        .filter(other -> other.process != process && other.killedAt == null)
        .toList();
  }

  private void onJournalEntry(NodeIncarnation incarnation, JournalEntry entry) {
    liveNodes.observe(incarnation, entry);
    entry.faults().forEach(assembler::fault);
    if (entry.refusal() != null) {
      fail(new InputException(entry.refusal()));
    }
    JournalEntry.TakenStep step = entry.step();
    if (step != null) {
      record(incarnation.process, entry.time(), step);
      stallDetector.observe(step, workload.lastActive());
    }
    checkForEnd();
  }

  private void record(int process, long time, JournalEntry.TakenStep step) {
    assembler.step(process, time, step);
    Optional.ofNullable(earlierSteps.get(process)).ifPresent(past -> past.add(step.cause()));
    if (step.cause().input() == Input.Simple.REQUEST) {
      workload.countRequest(process);
    }
    step.effects().forEach(effect -> workload.observe(process, effect, time));
    if (step.error() != null) {
      handlerError = Objects.requireNonNullElse(handlerError, step.error());
      stop(Ending.UNSETTLED);
    }
  }

  private void onJournalEnd(NodeIncarnation incarnation) {
    if (!liveNodes.remove(incarnation)) {
      return;
    }
    Long killedAt = incarnation.killedAt;
    if (killedAt == null) {
      stopStalled(incarnation.name() + " ended by itself");
    } else {
      // The earliest that it can have died, so that no hold is made longer than it was.
      long time = Math.max(killedAt, incarnation.lastTime);
      injector.onKilled(incarnation.process, time);
      JournalEntry.StepCause crash = new JournalEntry.StepCause(Input.Simple.CRASH, 0);
      record(
          incarnation.process,
          time,
          new JournalEntry.TakenStep(crash, List.of(new Effect.Crash()), null, null, null));
      if (!draining) {
        liveNodes
            .all()
            .forEach(other -> other.send(new NodeCommand.RemovePeer(incarnation.process)));
      }
    }
    checkForEnd();
  }

  private void checkForEnd() {
    if (draining && liveNodes.all().stream().noneMatch(NodeIncarnation::hasPendingCommand)) {
      drained.complete(null);
    }
    if (end.isDone()) {
      return;
    }
    injector.recordEffectiveFaults();
    if (injector.isBusy() || workload.hasScheduledCall()) {
      return;
    }
    boolean over =
        !workload.hasWaitingClient()
            && clock.now() > workload.lastActive() + ProgressTimeout.GRACE_NANOS;
    if (liveNodes.isQuiescent() || (over && traits.isNeverQuiet())) {
      stop(Ending.SETTLED);
    } else if (over && !timersStopped) {
      timersStopped = true;
      liveNodes.all().forEach(incarnation -> incarnation.send(NodeCommand.Control.STOP_TIMERS));
    }
  }

  private RunEnd await() {
    try {
      return end.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stopIncomplete("the run was interrupted");
      return end.join();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Reads every journal to its end, so that no receipt lacks its send. */
  private void drain() {
    resources.resumeAll();
    loop.soon(
        () -> {
          draining = true;
          liveNodes.all().forEach(incarnation -> incarnation.send(NodeCommand.Control.END));
          checkForEnd();
          loop.at(
              System.nanoTime() + DRAIN_SECONDS * Durations.SECOND,
              () ->
                  liveNodes.all().stream()
                      .filter(NodeIncarnation::hasPendingCommand)
                      .forEach(incarnation -> incarnation.connection.kill()));
        });
    drained.orTimeout(4 * DRAIN_SECONDS, TimeUnit.SECONDS).join();
  }

  /** A move that a client plans. */
  private final class ClientMove implements LockWorkload.ScheduledMove {
    private final Move.Kind kind;
    private final int process;
    private final NodeCommand.ClientInput command;
    private boolean cancelled;

    ClientMove(Move.Kind kind, int process, int peer, long time) {
      this.kind = kind;
      this.process = process;
      Input input =
          kind == Move.Kind.TELL
              ? new Input.SendAppMessage(peer)
              : Input.Simple.valueOf(kind.name());
      this.command = new NodeCommand.ClientInput(input, time);
      at(time, this::run);
    }

    @Override
    public Move.Kind kind() {
      return kind;
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    private void run() {
      NodeIncarnation incarnation = liveNodes.of(process);
      if (cancelled || incarnation == null) {
        return;
      }
      if (kind == Move.Kind.LOCAL || kind == Move.Kind.TELL) {
        incarnation.send(command);
      } else if (incarnation.hasPendingCall()) {
        // Its answer may well cancel this one.
        at(clock.now() + Durations.MILLISECOND / clock.slowdown(), this::run);
      } else {
        incarnation.sendCall(command);
      }
    }
  }
}
