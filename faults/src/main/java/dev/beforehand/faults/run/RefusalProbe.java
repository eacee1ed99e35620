package dev.beforehand.faults.run;

import dev.beforehand.histories.Ending;
import dev.beforehand.impl.step.Effect;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a service that refuses everyone for ever from one that was only busy. After a load in which
 * a request failed, each live client asks alone. If all are refused, they wait for the run's
 * patience and ask again, several times each. The first success ends it.
 */
public final class RefusalProbe {
  // A refusal may itself fetch the lock for the next try.
  private static final int TRIES = 3;

  // A lock that changes by itself, such as a token that circles, may grant only at some moments.
  private static final int TRIES_IF_VARYING = 60;

  /** Who is to ask, and when. */
  public record Request(int process, long time) {}

  private final long gap;
  private final SplittableRandom random;
  private final IntPredicate canAsk;
  private final boolean[] down;
  private final Deque<Integer> askers = new ArrayDeque<>();
  private boolean refused;
  private boolean crashed;
  private boolean leased;
  private boolean served;
  private boolean held;
  private boolean granted;
  private boolean asking;
  private boolean timerFired;
  private long longestTimer;
  private int rounds;
  private long firstAsked;
  private long lastRefused;

  /** A probe that leaves {@code gap} nanoseconds between a refusal and the next request. */
  public RefusalProbe(int processes, long gap, SplittableRandom random, IntPredicate canAsk) {
    this.gap = gap;
    this.canAsk = canAsk;
    this.random = random;
    this.down = new boolean[processes];
  }

  void observe(int process, Effect effect, long time) {
    if (effect instanceof Effect.Invoke) {
      onCalled();
    } else if (effect instanceof Effect.Ok ok) {
      leased |= ok.leaseNanos() != null;
    } else if (effect instanceof Effect.SetTimer timer) {
      longestTimer = Math.max(longestTimer, timer.delayNanos());
    } else if (effect instanceof Effect.Local local) {
      timerFired |= rounds > 1 && !asking && local.timer() != null;
    } else if (effect instanceof Effect.Crash || effect instanceof Effect.Restart) {
      setDown(process, effect instanceof Effect.Crash);
    }
  }

  public void onCalled() {
    asking = true;
  }

  public void setDown(int process, boolean isDown) {
    crashed |= isDown;
    down[process] = isDown;
  }

  /** Like {@link #onServed(boolean)}, for a runtime that has no effects to observe. */
  public void onServed(boolean holds, boolean withLease) {
    leased |= withLease;
    onServed(holds);
  }

  /** A call has succeeded, after which its client holds something or not. */
  void onServed(boolean holds) {
    served = true;
    held |= holds;
    granted |= hasBegun();
  }

  /** A call that must succeed when it is alone has not. */
  public void onRefused(long time) {
    refused = true;
    lastRefused = time;
    asking = false;
  }

  boolean hasBegun() {
    return rounds > 0;
  }

  public boolean hasNext() {
    return refused && !granted && (rounds < 3 || !askers.isEmpty()) && isOwedService();
  }

  /**
   * A holder that crashes takes the lock with it, unless that is a lease. Nor does a lease outlive
   * a majority, or P0, which is often its server. A service that nobody holds has no such excuse.
   */
  private boolean isOwedService() {
    return !crashed
        || (served && !held)
        || (leased
            && !down[0]
            && 2 * IntStream.range(0, down.length).filter(process -> down[process]).count()
                < down.length);
  }

  /** The next request, at this time or later. */
  public @Nullable Request next(long time, long patience, boolean varies) {
    if (!hasNext()) {
      return null;
    }

    boolean varying = varies || timerFired;
    long at = time + gap + (varying && rounds > 1 ? random.nextLong(gap + longestTimer) : 0);
    if (askers.isEmpty()) {
      rounds++;
      firstAsked = rounds == 1 ? at : firstAsked;
      at += rounds == 2 ? patience : 0;
      int tries = rounds < 3 ? 1 : varying ? TRIES_IF_VARYING : TRIES;
      for (int process = down.length - 1; process >= 0; process--) {
        if (!down[process] && canAsk.test(process)) {
          askers.addAll(Collections.nCopies(tries, process));
        }
      }
    }
    if (askers.isEmpty()) {
      refused = false;
      return null;
    }
    return new Request(askers.removeFirst(), at);
  }

  /** If all were refused, the ending says from when until when they asked. */
  public Ending ending() {
    boolean allRefused = rounds == 3 && askers.isEmpty() && !granted && !asking;
    return allRefused
        ? new Ending(Ending.State.SETTLED, lastRefused, lastRefused - firstAsked, null)
        : Ending.SETTLED;
  }
}
