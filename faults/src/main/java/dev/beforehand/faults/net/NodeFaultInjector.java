package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.EventLoop;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.net.wire.RunClock;
import dev.beforehand.faults.run.EventFactory;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.util.Durations;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Applies the faults that come from outside a process: by Toxiproxy, signals or the container
 * engine. It decides on the coordinator's loop, and makes the blocking calls on a loop of its own.
 */
final class NodeFaultInjector implements AutoCloseable {
  private static final Set<FaultKind> TOXICS =
      EnumSet.of(FaultKind.DELAY, FaultKind.PARTITION, FaultKind.BANDWIDTH);

  private final RunCoordinator coordinator;
  private final NodeProxies network;
  private final LiveNodes liveNodes;
  private final HistoryAssembler assembler;
  private final RunClock clock;
  private final EventLoop callLoop;
  final FaultTracker faults;
  // The processes that are down or going down, and for those that will return, how long after.
  private final Set<Integer> down = new HashSet<>();
  private final Map<Integer, Long> returning = new HashMap<>();
  private int calls;
  private int changes;
  private volatile boolean stopped;

  NodeFaultInjector(RunCoordinator coordinator) {
    this.coordinator = coordinator;
    this.network = coordinator.resources.network;
    this.liveNodes = coordinator.liveNodes;
    this.assembler = coordinator.assembler;
    this.clock = coordinator.clock;
    this.faults = new FaultTracker(clock::now, assembler::fault);
    this.callLoop = new EventLoop("fault-injector", coordinator::fail);
  }

  /** Whether the fault is in the network before the first message is. */
  static boolean isSetUpFirst(Fault fault) {
    return fault.startNanos() == 0 && TOXICS.contains(fault.kind());
  }

  void start() {
    coordinator.resources.initialFaults.forEach(
        first -> keepOnLinks(first.getKey(), 0, first.getValue()));
    for (Fault fault : coordinator.scenario.plan()) {
      if (!isSetUpFirst(fault)) {
        coordinator.at(fault.startNanos(), () -> inject(fault));
      }
    }
  }

  /** Whether a call is under way, or a process is yet to go down or come back. */
  boolean isBusy() {
    return calls > 0
        || !returning.isEmpty()
        || down.stream().anyMatch(p -> liveNodes.of(p) != null);
  }

  /** Whether something other than a delay is keeping the processes from getting on. */
  boolean blocksProgress() {
    return isBusy() || faults.inForce().anyMatch(fault -> fault.kind != FaultKind.DELAY);
  }

  /** A count that rises whenever a fault begins or heals. */
  int changes() {
    return changes;
  }

  /** The journal of a process that was killed has ended. */
  void onKilled(int process, long time) {
    Consumer<AppliedFault> record = assembler.fault(EventFactory.crashed(process, time, null));
    Long downNanos = returning.get(process);
    if (downNanos != null) {
      LongConsumer back = at -> record.accept(EventFactory.crashed(process, time, at));
      coordinator.at(time + downNanos, () -> restart(process, back));
    }
  }

  /** Makes no more calls, and ends the records of the faults that are still under way. */
  void stop() {
    stopped = true;
    faults.inForce().forEach(FaultTracker.InjectedFault::end);
  }

  @Override
  public void close() {
    callLoop.close();
  }

  private void inject(Fault fault) {
    switch (fault.kind()) {
      case DELAY, PARTITION, BANDWIDTH -> {
        long since = clock.now();
        callFor(() -> network.begin(fault), heal -> keepOnLinks(fault, since, heal));
      }
      case RESET -> reset(fault);
      case PAUSE -> pause(fault);
      case CRASH, RESTART -> kill(fault);
      case SKEW, REORDER, LOSS, DUPLICATE -> {} // The processes do these to themselves.
    }
  }

  /** Tries again shortly, for a fault whose link or process is not in use yet. */
  private void injectLater(Fault fault) {
    coordinator.at(clock.now() + Durations.MILLISECOND, () -> inject(fault));
  }

  private void keepOnLinks(Fault fault, long since, Runnable heal) {
    BooleanSupplier hasEffect =
        () ->
            liveNodes.anyLink(
                (from, to) -> fault.covers(from.process, to.process) && from.inFlightTo(to) > 0);
    keepForDuration(fault, since, hasEffect, heal, () -> {});
  }

  private void reset(Fault fault) {
    long time = clock.now();
    boolean connected =
        liveNodes.anyLink(
            (from, to) ->
                fault.covers(from.process, to.process) && from.counters.sent().get(to.process) > 0);
    if (connected) {
      call(() -> network.reset(fault), () -> assembler.fault(fault.applied(time, clock.now())));
    } else {
      injectLater(fault);
    }
  }

  private void pause(Fault fault) {
    NodeIncarnation node = liveNodes.of(fault.process());
    if (node != null) {
      long since = clock.now();
      BooleanSupplier hasEffect = () -> node.killedAt == null && liveNodes.isBusy(node);
      node.pauses++;
      call(
          node.connection::pause,
          () ->
              keepForDuration(
                  fault, since, hasEffect, node.connection::resume, () -> node.pauses--));
    }
  }

  /** A fault gets its whole length, however long it took to apply. */
  private void keepForDuration(
      Fault fault, long since, BooleanSupplier hasEffect, Runnable undo, Runnable then) {
    var injected = faults.begin(fault.kind(), null, since, fault::applied).onHeal(then);
    injected.recordWhen(hasEffect, fault.durationNanos());
    long end = clock.now() + fault.durationNanos();
    coordinator.at(end, () -> onceCaughtUp(end, () -> call(undo, injected::heal)));
  }

  /**
   * Does something once the processes have made all the starts and calls that were due by this
   * time. On a busy machine a short fault would otherwise heal before it met any of them.
   */
  private void onceCaughtUp(long time, Runnable task) {
    if (liveNodes.all().stream().anyMatch(node -> node.isBehind(time))) {
      coordinator.at(clock.now() + Durations.MILLISECOND, () -> onceCaughtUp(time, task));
    } else {
      task.run();
    }
  }

  private void kill(Fault fault) {
    int process = fault.process();
    if (down.contains(process)) {
      if (fault.kind() == FaultKind.CRASH) {
        returning.remove(process);
      }
    } else if (!requireNonNull(liveNodes.of(process)).hasBegun()) {
      // A history has no place for a crash before the start or restart that it ends.
      injectLater(fault);
    } else if (!coordinator.clients.isDone() || !returning.isEmpty()) {
      // A crash after the load would test nothing, and must not count as applied.
      NodeIncarnation node = requireNonNull(liveNodes.of(process));
      down.add(process);
      if (fault.kind() == FaultKind.RESTART) {
        returning.put(process, fault.durationNanos());
      }
      call(
          () -> {
            node.killedAt = clock.now();
            // Its links go while it is frozen and still has its address. Toxiproxy cannot delete a
            // proxy that is connecting to a container that has gone.
            node.connection.pause();
            try {
              network.leave(process);
            } finally {
              node.connection.kill();
            }
          },
          () -> {});
    }
  }

  private void restart(int process, LongConsumer back) {
    callFor(
        () -> coordinator.resources.assign(process),
        node -> {
          if (returning.remove(process) != null) {
            down.remove(process);
            back.accept(clock.now());
            coordinator.restart(node);
          }
        });
  }

  private void call(Runnable call, Runnable then) {
    callFor(Executors.callable(call, true), done -> then.run());
  }

  /**
   * Makes a blocking call, and passes its result to {@code then} on the coordinator's loop. A call
   * that fails ends the run.
   */
  private <T> void callFor(Callable<T> call, Consumer<T> then) {
    calls++;
    callLoop.soon(
        () -> {
          if (stopped) {
            return;
          }
          T result;
          try {
            result = call.call();
          } catch (Exception e) {
            coordinator.stopIncomplete(
                "a fault could not be applied: " + RealProcessRunner.reason(e));
            return;
          }
          coordinator.at(
              0,
              () -> {
                calls--;
                changes++;
                then.accept(result);
              });
        });
  }
}
