package dev.beforehand.faults.exec;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.RunTimer;
import dev.beforehand.histories.AppliedFault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** Pauses, kills and restarts nodes as a plan says. The router does the rest of the plan. */
final class ExecFaultInjector {
  private final RunTimer timer;
  private final ExecCluster cluster;
  private final ExecRecorder recorder;
  private final IntConsumer beforeKill;
  // For each node that is to return, what records the time at which it is ready again.
  private final Map<Integer, LongConsumer> returning = new HashMap<>();
  private int unfinished;
  private long healed;

  ExecFaultInjector(
      RunTimer timer, ExecCluster cluster, ExecRecorder recorder, IntConsumer beforeKill) {
    this.timer = timer;
    this.cluster = cluster;
    this.recorder = recorder;
    this.beforeKill = beforeKill;
  }

  /** Carries out a plan whose times are those of the run. */
  void follow(List<Fault> plan) {
    for (Fault fault : plan) {
      after(fault.startNanos(), () -> begin(fault));
    }
  }

  /** A node has answered init. */
  void onReady(int node) {
    LongConsumer back = returning.remove(node);
    if (back != null) {
      healed = timer.now();
      back.accept(healed);
    }
  }

  /** When the last fault healed, or {@code Long.MAX_VALUE} if some are still to. */
  long healed() {
    return unfinished > 0 || !returning.isEmpty() ? Long.MAX_VALUE : healed;
  }

  private void begin(Fault fault) {
    switch (fault.kind()) {
      case PAUSE -> pause(fault);
      case CRASH, RESTART -> kill(fault);
      // A message that is sent at the fault's end is held back for this much longer.
      default -> after(fault.endNanos() + fault.amount(), () -> {});
    }
  }

  private void pause(Fault fault) {
    long since = timer.now();
    long until = since + fault.durationNanos();
    Runnable resume = cluster.pause(fault.process());
    if (resume != null) {
      recorder.add(fault.applied(since, until, ExecNode::name));
      after(until, resume);
    }
  }

  private void kill(Fault fault) {
    int node = fault.process();
    boolean forGood = fault.kind() == FaultKind.CRASH;
    if (!cluster.isUp(node) || returning.containsKey(node)) {
      // A crash waits for a restart to end. A second restart would add nothing.
      if (forGood && returning.containsKey(node)) {
        after(timer.now() + ExecCoordinator.TICK_NANOS, () -> kill(fault));
      }
      return;
    }
    beforeKill.accept(node);
    // The earliest that it can have died, so that no hold is made longer than it was.
    long time = timer.now();
    recorder.crashed(node, time);
    cluster.kill(node);
    String name = ExecNode.name(node);
    AppliedFault crash =
        new AppliedFault(
            fault.kind().toString(), List.of(name), null, time, null, name + " crashed");
    Consumer<AppliedFault> record = recorder.add(crash);
    if (!forGood) {
      String detail = name + " crashed and restarted";
      returning.put(
          node,
          back ->
              record.accept(
                  new AppliedFault(crash.kind(), crash.targets(), null, time, back, detail)));
      after(
          time + fault.durationNanos(),
          () -> {
            recorder.restarted(node, timer.now());
            cluster.start(node);
          });
    }
  }

  private void after(long time, Runnable task) {
    unfinished++;
    timer.at(
        time,
        () -> {
          unfinished--;
          task.run();
          healed = timer.now();
        });
  }
}
