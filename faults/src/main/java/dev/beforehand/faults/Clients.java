package dev.beforehand.faults;

import dev.beforehand.faults.Move.Kind;
import dev.beforehand.histories.Event;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Messages;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plays the workload: decides when each client requests, releases and chatters. */
public final class Clients {
  /** Where a runtime keeps what is to come. */
  public interface Diary {
    /** Plans a move of a client. Only a {@link Kind#TELL} has a peer. */
    Plan plan(Kind kind, int process, int peer, long time);
  }

  /** A move to come. */
  public interface Plan {
    Kind kind();

    void cancel();
  }

  private final Workload workload;
  private final Diary diary;
  private final SplittableRandom random;
  private final int[] requestsLeft;
  // Each client's coming request or release.
  private final @Nullable Plan[] next;
  private final boolean[] waiting;
  private long lastActive;

  public Clients(Scenario scenario, Diary diary, SplittableRandom random) {
    int nodes = scenario.nodes();
    this.workload = scenario.workload();
    this.diary = diary;
    this.random = random;
    this.requestsLeft = new int[nodes];
    this.next = new Plan[nodes];
    this.waiting = new boolean[nodes];
    for (int process = 0; process < nodes; process++) {
      requestsLeft[process] = workload.requestsOf(process, nodes);
      think(process, 0);
    }
  }

  /** Reacts to what a process did. */
  public void see(int process, Effect effect, long time) {
    if (effect instanceof Effect.Receive receipt) {
      Plan coming = next[process];
      boolean thinking = coming != null && coming.kind() == Kind.REQUEST;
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
  public void requesting(int process) {
    requestsLeft[process]--;
  }

  private void invoked(int process, Effect.Invoke call, long time) {
    cancel(process);
    waiting[process] = !call.f().equals(Event.RELEASE);
    lastActive = time;
    if (random.nextDouble() < workload.localRate()) {
      diary.plan(Kind.LOCAL, process, 0, time + workload.hold().draw(random));
    }
    if (random.nextDouble() < workload.tellRate()) {
      int nodes = next.length;
      diary.plan(Kind.TELL, process, (process + 1 + random.nextInt(nodes - 1)) % nodes, time);
    }
  }

  private void think(int process, long time) {
    if (requestsLeft[process] > 0) {
      plan(process, Kind.REQUEST, time + workload.think().draw(random));
    }
  }

  private void plan(int process, Kind kind, long time) {
    cancel(process);
    next[process] = diary.plan(kind, process, 0, time);
  }

  private void cancel(int process) {
    Plan coming = next[process];
    if (coming != null) {
      coming.cancel();
      next[process] = null;
    }
  }

  /** When a client last called or was answered. */
  public long lastActive() {
    return lastActive;
  }

  /** Whether some client is still going to request or release of its own accord. */
  public boolean anyPlans() {
    return Arrays.stream(next).anyMatch(Objects::nonNull);
  }

  public boolean anyWaits() {
    return IntStream.range(0, waiting.length).anyMatch(process -> waiting[process]);
  }
}
