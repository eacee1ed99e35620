package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ReactiveFaults;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What the techniques of one run share: its random choices, and the means to disturb it. */
final class ReactiveRun {
  final Scenario scenario;
  final ReactiveFaults faults;
  final int servers;
  final boolean hasMutableNodes;
  final EventQueue queue;
  final SimulatedCluster cluster;
  final SimulatedNetwork network;
  final SplittableRandom random;
  // The steps and alarms so far.
  int steps;
  boolean healed;
  private @Nullable PendingMove alarm;

  ReactiveRun(
      Scenario scenario,
      StepFunction function,
      EventQueue queue,
      SimulatedCluster cluster,
      SimulatedNetwork network) {
    this.scenario = scenario;
    this.faults = requireNonNull(scenario.reactive());
    this.servers = function.servers().size();
    this.hasMutableNodes = function.isMutable();
    this.queue = queue;
    this.cluster = cluster;
    this.network = network;
    this.random = new SplittableRandom(scenario.seed()).split();
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /**
   * Whether a kind of step or message is in the random half of all kinds that a salt stands for.
   */
  static boolean isInHalf(int kind, int salt) {
    return new SplittableRandom(((long) salt << 32) + kind).nextBoolean();
  }

  /** A length from one message's latency to two timeouts. */
  long drawLength() {
    return new DurationRange(scenario.latency().maxNanos(), 2 * faults.scaleNanos())
        .drawLogUniform(random);
  }

  /**
   * Sets the run's one alarm anew, to about a timeout from now. It keeps a silent run going, and
   * progress is not judged before it.
   */
  void setAlarm(long now) {
    cancelAlarm();
    long scale = faults.scaleNanos();
    alarm =
        queue.schedule(Kind.NOTE, 0, 0, now + new DurationRange(scale / 2, 2 * scale).draw(random));
    network.disturbUntil(alarm.time);
  }

  void cancelAlarm() {
    if (alarm != null) {
      alarm.cancel();
    }
  }

  /** Makes a message late. Each is chosen for that only once. */
  void putOff(PendingMove delivery, long until) {
    delivery.lagged = true;
    queue.postpone(delivery, until);
    network.disturbUntil(until);
  }

  void lose(PendingMove delivery) {
    int position =
        cluster.link(delivery.peer, delivery.process).positionOf(requireNonNull(delivery.message));
    cluster.make(
        Move.between(Kind.LOSE, delivery.process, delivery.peer, position).at(delivery.time));
  }

  /** A fault that keeps back the messages from one process to another, or that stops the first. */
  static Fault holding(FaultKind kind, int from, int to, long start, long length) {
    return new Fault(
        kind, start, length, from, to, false, 0, 1, List.of(), kind == FaultKind.DELAY);
  }

  /** Records a fault that has just taken effect. */
  AppliedFault note(Fault fault, long now) {
    AppliedFault applied = fault.applied(fault.startNanos(), fault.endNanos());
    cluster.make(new Move(Kind.NOTE, now, 0, 0, 0, 0, null, applied));
    return applied;
  }
}
