package dev.beforehand.faults.sim;

import dev.beforehand.faults.Move.Kind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.Workload;
import dev.beforehand.histories.Event;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Messages;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plays the workload: decides when each client requests, releases and chatters. */
final class Clients {
  private final Workload workload;
  private final Agenda agenda;
  private final SplittableRandom random;
  private final int[] requestsLeft;
  // Each client's coming request or release.
  private final Agenda.@Nullable Entry[] next;
  private final boolean[] waiting;
  private long lastActive;

  Clients(Scenario scenario, Agenda agenda, SplittableRandom random) {
    int nodes = scenario.nodes();
    this.workload = scenario.workload();
    this.agenda = agenda;
    this.random = random;
    this.requestsLeft = new int[nodes];
    this.next = new Agenda.Entry[nodes];
    this.waiting = new boolean[nodes];
    for (int process = 0; process < nodes; process++) {
      requestsLeft[process] = workload.requestsOf(process, nodes);
      think(process, 0);
    }
  }

  /** Reacts to what a process did. */
  void see(int process, Effect effect, long time) {
    if (effect instanceof Effect.Receive receipt) {
      Agenda.Entry coming = next[process];
      boolean thinking = coming != null && coming.kind == Kind.REQUEST;
      // A request that follows from another process's word is what puts order to the test.
      if (receipt.message() == Messages.Application.APP && thinking && random.nextBoolean()) {
        plan(process, Kind.REQUEST, time);
      }
    } else if (effect instanceof Effect.Invoke call) {
      invoked(process, call, time);
    } else if (effect instanceof Effect.Ok ok && ok.f().equals(Event.ACQUIRE)) {
      waiting[process] = false;
      lastActive = time;
      plan(process, Kind.RELEASE, time + workload.hold().draw(random));
    } else if (effect instanceof Effect.Ok
        || effect instanceof Effect.Fail
        || effect instanceof Effect.Restart) {
      waiting[process] = false;
      lastActive = time;
      think(process, time);
    } else if (effect instanceof Effect.Crash) {
      waiting[process] = false;
      cancel(process);
    }
  }

  /** Counts a request that is about to be made. A hold at the start does not come this way. */
  void requesting(int process) {
    requestsLeft[process]--;
  }

  private void invoked(int process, Effect.Invoke call, long time) {
    cancel(process);
    waiting[process] = !call.f().equals(Event.RELEASE);
    lastActive = time;
    if (random.nextDouble() < workload.localRate()) {
      agenda.add(Kind.LOCAL, process, time + workload.hold().draw(random));
    }
    if (random.nextDouble() < workload.tellRate()) {
      int nodes = next.length;
      agenda.add(Kind.TELL, process, time).peer = (process + 1 + random.nextInt(nodes - 1)) % nodes;
    }
  }

  private void think(int process, long time) {
    if (requestsLeft[process] > 0) {
      plan(process, Kind.REQUEST, time + workload.think().draw(random));
    }
  }

  private void plan(int process, Kind kind, long time) {
    cancel(process);
    next[process] = agenda.add(kind, process, time);
  }

  private void cancel(int process) {
    Agenda.Entry coming = next[process];
    if (coming != null) {
      coming.cancelled = true;
      next[process] = null;
    }
  }

  /** When a client last called or was answered. */
  long lastActive() {
    return lastActive;
  }

  /** Whether some client is still going to request or release of its own accord. */
  boolean anyPlans() {
    return Arrays.stream(next).anyMatch(Objects::nonNull);
  }

  boolean anyWaits() {
    return IntStream.range(0, waiting.length).anyMatch(process -> waiting[process]);
  }
}
