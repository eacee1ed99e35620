package dev.beforehand.faults.run;

import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.Event;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.MessageLabels;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the clients of a lock protocol. It decides when each one requests, releases, has a local
 * event or sends an application message, and asks the runtime to schedule that move.
 */
public final class LockWorkload {
  /** The runtime's way to make a client's move at a later time. */
  public interface MoveScheduler {
    /** Schedules a move of a client. Only a {@link Kind#TELL} has a peer. */
    ScheduledMove schedule(Kind kind, int process, int peer, long time);
  }

  /** A move that has been scheduled and not yet made. */
  public interface ScheduledMove {

    void cancel();
  }

  private final LoadSettings settings;
  private final MoveScheduler scheduler;
  private final SplittableRandom random;
  private final int[] requestsLeft;
  // Each client's coming request or release.
  private final @Nullable ScheduledMove[] next;
  private final boolean[] thinking;
  private final boolean[] waiting;
  private long lastActive;

  public LockWorkload(Scenario scenario, MoveScheduler scheduler, SplittableRandom random) {
    int nodes = scenario.nodes();
    this.settings = scenario.workload();
    this.scheduler = scheduler;
    this.random = random;
    this.requestsLeft = new int[nodes];
    this.next = new ScheduledMove[nodes];
    this.thinking = new boolean[nodes];
    this.waiting = new boolean[nodes];
    Arrays.setAll(requestsLeft, process -> settings.requestsOf(process, nodes));
  }

  /** Schedules each client's first request. */
  public void start() {
    IntStream.range(0, next.length).forEach(process -> think(process, 0));
  }

  /** Reacts to what a process did. */
  public void observe(int process, Effect effect, long time) {
    if (effect instanceof Effect.Receive receipt) {

      // A request that is caused by a message is what tests the order of grants.
      if (receipt.message() == MessageLabels.Application.APP
          && thinking[process]
          && random.nextBoolean()) {
        scheduleNext(process, Kind.REQUEST, time);
      }
    } else if (effect instanceof Effect.Invoke call) {
      invoked(process, call, time);
    } else if (effect instanceof Effect.Ok ok && ok.f().equals(Event.ACQUIRE)) {
      waiting[process] = false;
      lastActive = time;
      scheduleNext(process, Kind.RELEASE, time + settings.hold().draw(random));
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

  /** Counts a request that is about to be made. A process that starts as the holder makes none. */
  public void countRequest(int process) {
    requestsLeft[process]--;
  }

  private void invoked(int process, Effect.Invoke call, long time) {
    cancel(process);
    waiting[process] = !call.f().equals(Event.RELEASE);
    lastActive = time;
    if (random.nextDouble() < settings.localRate()) {
      scheduler.schedule(Kind.LOCAL, process, 0, time + settings.hold().draw(random));
    }
    if (random.nextDouble() < settings.tellRate()) {
      int nodes = next.length;
      scheduler.schedule(
          Kind.TELL, process, (process + 1 + random.nextInt(nodes - 1)) % nodes, time);
    }
  }

  private void think(int process, long time) {
    if (requestsLeft[process] > 0) {
      scheduleNext(process, Kind.REQUEST, time + settings.think().draw(random));
    }
  }

  private void scheduleNext(int process, Kind kind, long time) {
    cancel(process);
    thinking[process] = kind == Kind.REQUEST;
    next[process] = scheduler.schedule(kind, process, 0, time);
  }

  private void cancel(int process) {
    ScheduledMove coming = next[process];
    if (coming != null) {
      coming.cancel();
      next[process] = null;
      thinking[process] = false;
    }
  }

  /** When a client last called or was answered. */
  public long lastActive() {
    return lastActive;
  }

  /** Whether some client is still going to request or release of its own accord. */
  public boolean hasScheduledCall() {
    return Arrays.stream(next).anyMatch(Objects::nonNull);
  }

  /** Whether no client has a call to make or waits for an answer. */
  public boolean isDone() {
    return !hasScheduledCall() && !hasWaitingClient();
  }

  public boolean hasWaitingClient() {
    return IntStream.range(0, waiting.length).anyMatch(process -> waiting[process]);
  }
}
