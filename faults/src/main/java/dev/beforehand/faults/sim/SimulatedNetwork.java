package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.SchedulingBias;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Decides when each message of a simulated run arrives, and which are lost or repeated. */
final class SimulatedNetwork {
  // Messages that go round for ever would take 30 times the steps on fast links, and look like a
  // flood.
  private static final int MAX_FAST_MESSAGES_WITHOUT_CLIENT = 300;

  private static final int MAX_STALE_COPIES = 32;

  private final Scenario scenario;
  private final SplittableRandom random;
  private final EventQueue queue;
  private final ActiveFaults activeFaults;
  private final long[] lastArrivals;
  private final boolean[] fast;
  // Deliveries whose copies wait for a later message of their kind.
  private final List<PendingMove> staleCopies = new ArrayList<>();
  private int fastMessages;
  private long disturbedUntil;

  SimulatedNetwork(
      Scenario scenario, SplittableRandom random, EventQueue queue, ActiveFaults activeFaults) {
    int nodes = scenario.nodes();
    this.scenario = scenario;
    this.random = random;
    this.queue = queue;
    this.activeFaults = activeFaults;
    this.lastArrivals = new long[nodes * nodes];
    this.fast = new boolean[nodes * nodes];
    double slowPairs = scenario.bias().slowPairs();
    for (int one = 0; one < nodes && slowPairs < 1; one++) {
      for (int other = 0; other < one; other++) {
        fast[one * nodes + other] = random.nextDouble() >= slowPairs;
        fast[other * nodes + one] = fast[one * nodes + other];
      }
    }
  }

  void send(int from, int to, SentMessage message, long now) {
    releaseStaleCopies(from, to, message, now);
    if (activeFaults.lag(FaultKind.LOSS, from, to, now) >= 0) {
      queue.schedule(Kind.LOSE, to, from, now).message = message;
      return;
    }
    int link = from * scenario.nodes() + to;
    long delay = activeFaults.delay(from, to, now);
    long arrival = Math.max(lastArrivals[link], now + delay + (from == to ? 0 : latency(link)));
    long lag = activeFaults.lag(FaultKind.REORDER, from, to, now);
    if (lag < 0) {
      lastArrivals[link] = arrival;
    } else {
      arrival += lag;
    }
    if (delay > 0 || lag > 0) {
      disturbUntil(arrival);
    }
    queue.schedule(Kind.DELIVER, to, from, arrival).message = message;
  }

  private long latency(int link) {
    long latency = scenario.latency().draw(random);
    boolean isFast =
        fast[link]
            && fastMessages++ < MAX_FAST_MESSAGES_WITHOUT_CLIENT
            && random.nextDouble() >= scenario.bias().slowMessages();
    return isFast
        ? latency / SchedulingBias.SPEEDUP / Durations.MICROSECOND * Durations.MICROSECOND
        : latency;
  }

  void onClientCall() {
    fastMessages = 0;
  }

  void onDelivered(PendingMove first) {
    long lag = activeFaults.lag(FaultKind.DUPLICATE, first.peer, first.process, first.time);
    if (lag < 0) {
      return;
    }
    if (scenario.bias().staleCopyRate() > 0 && staleCopies.size() < MAX_STALE_COPIES) {
      staleCopies.add(first);
    } else {
      scheduleCopy(first, first.time + lag);
    }
  }

  /** An old message does most harm just when a new one of its kind is expected. */
  private void releaseStaleCopies(int from, int to, SentMessage next, long now) {
    for (int i = staleCopies.size() - 1; i >= 0; i--) {
      PendingMove first = staleCopies.get(i);
      if (first.peer == from
          && first.process == to
          && requireNonNull(first.message).label().equals(next.label())
          && random.nextDouble() < scenario.bias().staleCopyRate()) {
        scheduleCopy(staleCopies.remove(i), now);
      }
    }
  }

  private void scheduleCopy(PendingMove first, long time) {
    queue.schedule(Kind.DUPLICATE, first.process, first.peer, time).message = first.message;
    disturbUntil(time);
  }

  /**
   * Picks what a crash loses: the last messages on some of the process's links, and all that it
   * sent to itself. Returns the receiver of each.
   */
  List<Integer> loseInCrash(int process) {
    List<PendingMove> sent =
        queue.select(
            entry ->
                entry.peer == process && (entry.kind == Kind.DELIVER || entry.kind == Kind.LOSE));
    boolean losesAny = random.nextInt(3) > 0;
    List<Integer> receivers = new ArrayList<>();
    Set<Integer> spared = new HashSet<>();
    for (int i = sent.size() - 1; i >= 0; i--) {
      PendingMove entry = sent.get(i);
      if (entry.process == process
          || (losesAny && !spared.contains(entry.process) && random.nextBoolean())) {
        entry.cancel();
        receivers.add(entry.process);
      } else {
        spared.add(entry.process);
      }
    }
    return receivers;
  }

  /** Says that the faults do not heal before this time. */
  void disturbUntil(long time) {
    disturbedUntil = Math.max(disturbedUntil, time);
  }

  /** When the last message arrives that a fault has held up or copied. */
  long disturbedUntil() {
    return disturbedUntil;
  }
}
