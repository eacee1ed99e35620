package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.live.EventLoop;
import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.net.wire.RunClock;
import dev.beforehand.faults.run.ClientDriver;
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

/**
 * Coordinates one run on real processes: it starts them, plays the clients, reads the journals and
 * decides when the run is over. Its state, and that of its helpers, is used on one event loop.
 */
final class RunCoordinator {
  private static final long LEAD_NANOS = 5 * Durations.MILLISECOND;
  private static final long DRAIN_SECONDS = 15;

  // After the load, timers go on for twice the longest of them, but this is real time.
  private static final long MAX_TAIL_NANOS = 4 * Durations.SECOND;

  /** How a run ends, and why it cannot be trusted, if so. */
  private record RunEnd(Ending ending, @Nullable RunDoubt doubt) {}

  // The injector and the stall detector use these too.
  final RunResources resources;
  final Scenario scenario;
  final HistoryAssembler assembler;
  final RunClock clock;
  final ClientDriver clients;
  final LiveNodes liveNodes = new LiveNodes();

  private final Traits traits;
  private final boolean recordsStates;
  private final CompletableFuture<RunEnd> end = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();

  private final EventLoop loop = new EventLoop("coordinator", this::fail);
  private final NodeFaultInjector injector;
  private final StallDetector stallDetector;

  // The causes of the steps of each process that the plan restarts.
  private final Map<Integer, List<JournalEntry.StepCause>> earlierSteps = new HashMap<>();
  private volatile @Nullable Throwable failure;
  private @Nullable String handlerError;
  private long lateNanos;
  private long longestTimer;
  private boolean timersStopped;
  private boolean draining;

  RunCoordinator(
      RunResources resources, Traits traits, boolean recordsStates, HistoryAssembler assembler) {
    this.resources = resources;
    this.scenario = resources.scenario;
    this.traits = traits;
    this.recordsStates = recordsStates;
    this.assembler = assembler;
    this.clock = new RunClock(System.nanoTime() + LEAD_NANOS, resources.slowdown);
    this.clients =
        new ClientDriver(scenario, traits, ClientMove::new, new SplittableRandom(scenario.seed()));
    this.injector = new NodeFaultInjector(this);
    this.stallDetector = new StallDetector(this, injector);
  }

  /** Runs to the end, and leaves the surviving nodes ready for another run. */
  Run run(List<NodeIncarnation> nodes) {
    RunEnd how;
    try (loop) {
      try (injector) {
        loop.soon(() -> begin(nodes));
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
    return lateNanos;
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

  void restart(NodeIncarnation node) {
    peersOf(node.process).forEach(other -> other.send(new NodeCommand.AddPeer(peer(other, node))));
    addIncarnation(node);
    startProcess(node);
  }

  private void begin(List<NodeIncarnation> nodes) {
    for (Fault fault : scenario.plan()) {
      if (fault.kind() == FaultKind.RESTART) {
        earlierSteps.put(fault.process(), new ArrayList<>());
      }
    }
    nodes.forEach(this::addIncarnation);
    nodes.forEach(this::startProcess);
    clients.start();
    injector.start();
    stallDetector.scheduleRound();
  }

  private void addIncarnation(NodeIncarnation node) {
    liveNodes.add(node);
    node.connection.listen(
        new NodeConnection.JournalListener(
            entry -> loop.soon(() -> onJournalEntry(node, entry)),
            () -> loop.soon(() -> onJournalEnd(node))));
  }

  private void startProcess(NodeIncarnation node) {
    int self = node.process;
    List<NodeCommand.Peer> peers = peersOf(self).stream().map(other -> peer(node, other)).toList();
    RunClock theirs = new RunClock(clock.origin() + resources.clockOffset, clock.slowdown());
    List<JournalEntry.StepCause> past = earlierSteps.getOrDefault(self, List.of());
    node.sendCall(
        new NodeCommand.StartProcess(
            self, node.id, scenario, theirs, recordsStates, peers, past, assembler.sentBy(self)),
        clock.now());
  }

  /** What one node needs to know in order to reach another. */
  private NodeCommand.Peer peer(NodeIncarnation from, NodeIncarnation to) {
    return new NodeCommand.Peer(
        to.process, to.id, resources.network.address(from.process, to.process));
  }

  /** The other live processes, less those being killed, whose proxies may be gone already. */
  private List<NodeIncarnation> peersOf(int process) {
    return liveNodes.all().stream()
        .filter(other -> other.process != process && other.killedAt == null)
        .toList();
  }

  private void onJournalEntry(NodeIncarnation node, JournalEntry entry) {
    node.counters = entry.counters();
    node.lastTime = entry.time();
    lateNanos = Math.max(lateNanos, entry.counters().lateNanos());
    entry.faults().forEach(assembler::fault);
    if (entry.refusal() != null) {
      fail(new InputException(entry.refusal()));
    }
    JournalEntry.TakenStep step = entry.step();
    if (step != null) {
      record(node.process, entry.time(), step);
      stallDetector.observe(step);
    }
    Runnable deferred = node.deferredCall;
    if (deferred != null && !node.hasPendingCall() && !end.isDone()) {
      node.deferredCall = null;
      deferred.run();
    }
    checkForEnd();
  }

  private void record(int process, long time, JournalEntry.TakenStep step) {
    assembler.step(process, time, step);
    Optional.ofNullable(earlierSteps.get(process)).ifPresent(past -> past.add(step.cause()));
    if (step.cause().input() != Input.Simple.START && clients.isRequest(process, step.effects())) {
      clients.countRequest(process);
    }
    for (Effect effect : step.effects()) {
      clients.observe(process, effect, time);
      if (effect instanceof Effect.SetTimer timer) {
        longestTimer = Math.max(longestTimer, timer.delayNanos());
      }
    }
    if (step.error() != null) {
      handlerError = Objects.requireNonNullElse(handlerError, step.error());
      stop(Ending.UNSETTLED);
    }
  }

  private void onJournalEnd(NodeIncarnation node) {
    if (!liveNodes.remove(node)) {
      return;
    }
    Long killedAt = node.killedAt;
    if (killedAt == null) {
      stopStalled(node.name() + " ended by itself");
    } else {
      // The earliest that it can have died, so that no hold is made longer than it was.
      long time = Math.max(killedAt, node.lastTime);
      injector.onKilled(node.process, time);
      JournalEntry.StepCause crash = new JournalEntry.StepCause(Input.Simple.CRASH, 0, List.of());
      record(
          node.process,
          time,
          new JournalEntry.TakenStep(crash, List.of(new Effect.Crash()), null, null, null));
      if (!draining) {
        liveNodes.sendToAll(new NodeCommand.RemovePeer(node.process));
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
    injector.faults.recordEffective();
    if (injector.isBusy() || clients.hasScheduledCall()) {
      return;
    }
    long now = clock.now();
    if (clients.isDone() && clients.wantsToAskAlone()) {
      if (injector.blocksProgress()
          || clients.askAlone(
              Math.max(now, scenario.healedNanos()),
              stallDetector.patience(),
              traits.isNeverQuiet())) {
        return;
      }
    }
    long tail = Math.max(ProgressTimeout.GRACE_NANOS, Math.min(2 * longestTimer, MAX_TAIL_NANOS));
    boolean over = !clients.hasWaitingClient() && now > clients.lastActive() + tail;
    if (clients.wantsFinalCall()) {
      boolean quiet = liveNodes.isQuiescent();
      if (!injector.blocksProgress() && (quiet || over || clients.isFinishing())) {
        clients.makeFinalCall(
            Math.max(now, scenario.healedNanos()), quiet ? 0 : stallDetector.patience());
      }
      return;
    }
    if (liveNodes.isQuiescent() || (over && traits.isNeverQuiet())) {
      stop(clients.settled());
    } else if (over && !timersStopped) {
      timersStopped = true;
      liveNodes.sendToAll(NodeCommand.Control.STOP_TIMERS);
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
          liveNodes.sendToAll(NodeCommand.Control.END);
          checkForEnd();
          loop.at(
              System.nanoTime() + DRAIN_SECONDS * Durations.SECOND,
              () ->
                  liveNodes.all().stream()
                      .filter(NodeIncarnation::hasPendingCommand)
                      .forEach(node -> node.connection.kill()));
        });
    drained.orTimeout(4 * DRAIN_SECONDS, TimeUnit.SECONDS).join();
  }

  /** A client's scheduled move, which is sent to its node when it is due. */
  private final class ClientMove implements ClientDriver.ScheduledMove {
    private final Move.Kind kind;
    private final int process;
    private final NodeCommand.ClientInput command;
    private boolean cancelled;

    ClientMove(Move move, long time) {
      this.kind = move.kind();
      this.process = move.process();
      this.command = new NodeCommand.ClientInput(move.input(), time);
      at(time, this::run);
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    private void run() {
      NodeIncarnation node = liveNodes.of(process);
      if (cancelled || node == null) {
        return;
      }
      if (kind == Move.Kind.LOCAL || kind == Move.Kind.TELL) {
        node.send(command);
      } else if (node.hasPendingCall()) {
        // The pending call's outcome may cancel this move.
        node.deferredCall = this::run;
      } else {
        node.sendCall(command, command.due());
      }
    }
  }
}
