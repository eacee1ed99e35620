package dev.beforehand.faults.run;

import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.MessageLabels;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Plays the clients of a lock protocol. It decides when each one requests, releases, has a local
 * event or sends an application message, and asks the runtime to schedule that move.
 */
public final class ClientDriver {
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
  private final boolean[] withheld;
  private final long[] leaseEnds;
  private final RefusalProbe probe;
  private long lastActive;

  public ClientDriver(Scenario scenario, MoveScheduler scheduler, SplittableRandom random) {
    int nodes = scenario.nodes();
    this.settings = scenario.workload();
    this.scheduler = scheduler;
    this.random = random;
    this.requestsLeft = new int[nodes];
    this.next = new ScheduledMove[nodes];
    this.thinking = new boolean[nodes];
    this.waiting = new boolean[nodes];
    this.withheld = new boolean[nodes];
    this.leaseEnds = new long[nodes];
    this.probe = new RefusalProbe(scenario, random);
    Arrays.setAll(requestsLeft, process -> settings.requestsOf(process, nodes));
  }

  /** Schedules each client's first request. */
  public void start() {
    for (int process = 0; process < next.length; process++) {
      think(process, 0);
    }
  }

  /** Reacts to what a process did. */
  public void observe(int process, Effect effect, long time) {
    probe.observe(process, effect, time);
    if (effect instanceof Effect.Receive receipt) {

      // A request that is caused by a message is what tests the order of grants.
      if (receipt.message() == MessageLabels.Application.APP
          && thinking[process]
          && random.nextBoolean()) {
        wake(process, time);
      }
    } else if (effect instanceof Effect.Invoke call) {
      invoked(process, call, time);
    } else if (effect instanceof Effect.Ok ok && ok.f().equals(Event.ACQUIRE)) {
      stopWaiting(process, time);
      lastActive = time;
      leaseEnds[process] = leaseEnd(ok.leaseNanos(), time);
      scheduleNext(
          process, Kind.RELEASE, Math.min(time + settings.drawHold(random), leaseEnds[process]));
    } else if (effect instanceof Effect.Ok
        || effect instanceof Effect.Fail
        || effect instanceof Effect.Restart) {
      stopWaiting(process, time);
      lastActive = time;
      think(process, time);
    } else if (effect instanceof Effect.Crash) {
      withheld[process] = false;
      stopWaiting(process, time);
      cancel(process);
    }
  }

  /**
   * A holder may use all of its lease and no more. A microsecond is left for clocks that run a few
   * nanoseconds ahead.
   */
  private static long leaseEnd(@Nullable Long left, long time) {
    return left == null
        ? Long.MAX_VALUE
        : time
            + Math.min(
                Math.max(left, Durations.MICROSECOND) - Durations.MICROSECOND,
                Long.MAX_VALUE - time);
  }

  private void stopWaiting(int process, long time) {
    if (waiting[process]) {
      waiting[process] = false;
      for (int other = 0; other < withheld.length; other++) {
        if (withheld[other]) {
          withheld[other] = false;
          think(other, time);
        }
      }
    }
  }

  /** Makes a client that is thinking request now. */
  public void wake(int process, long time) {
    if (thinking[process] && !probe.hasBegun()) {
      scheduleNext(process, Kind.REQUEST, time);
    }
  }

  /** Takes back a request that is due, until some waiting client has been answered. */
  public void withhold(int process) {
    cancel(process);
    withheld[process] = true;
  }

  /** The latest that the client may make its coming call. */
  public long deadline(int process) {
    return thinking[process] ? Long.MAX_VALUE : leaseEnds[process];
  }

  /**
   * Once the workload is done and the faults have healed, schedules the next request of the {@link
   * RefusalProbe}, if it has one.
   *
   * @param patience how long the lock may need to become free
   * @param varies whether the lock's answer may change with time although no timer fires
   */
  public boolean askAlone(long time, long patience, boolean varies) {
    RefusalProbe.Request request = probe.next(time, patience, varies);
    if (request != null) {
      scheduleNext(request.process(), Kind.REQUEST, request.time());
    }
    return request != null;
  }

  /** Whether {@link #askAlone} has more to do. */
  public boolean wantsToAskAlone() {
    return probe.hasNext();
  }

  /** The ending of a run in which nothing more is obliged to happen. */
  public Ending settled() {
    return probe.ending();
  }

  /** Counts a request that is about to be made. A process that starts as the holder makes none. */
  public void countRequest(int process) {
    requestsLeft[process]--;
  }

  private void invoked(int process, Effect.Invoke call, long time) {
    cancel(process);
    waiting[process] = !call.f().equals(Event.RELEASE);
    lastActive = time;
    if (probe.hasBegun()) {
      return;
    }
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
      scheduleNext(process, Kind.REQUEST, time + settings.drawThink(random));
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
    for (ScheduledMove move : next) {
      if (move != null) {
        return true;
      }
    }
    return false;
  }

  /** Whether no client has a call to make or waits for an answer. */
  public boolean isDone() {
    return !hasScheduledCall() && !hasWaitingClient();
  }

  public boolean hasWaitingClient() {
    for (boolean waits : waiting) {
      if (waits) {
        return true;
      }
    }
    return false;
  }
}
