package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.Run;
import dev.beforehand.threads.Debugger;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Detects a protocol's handler that never returns, for the simulator and the model checker. A
 * worker thread calls {@link #enter} and {@link #leave} around each handler. One watching thread
 * calls {@link #awaitPoll} and {@link #abandonIfStuck} in turn. It counts polls and not time, so
 * that a suspended machine or a long garbage collection is not taken for a stuck handler. Nor is a
 * breakpoint.
 *
 * @param <T> what the watcher needs in order to report the call
 */
public final class HandlerHeartbeat<T> {
  private static final ThreadLocal<HandlerHeartbeat<Function<Duration, Run>>> SIMULATOR =
      ThreadLocal.withInitial(HandlerHeartbeat::new);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final long ABANDONED = -1;

  // Odd while a handler runs. Its release stores publish the context to the watcher.
  private final AtomicLong beats = new AtomicLong();
  private @Nullable T context;

  // Only the watcher uses these.
  private long lastBeat;
  private long polls;

  /** That of this thread's simulations. Its context ends the run, given how long was waited. */
  public static HandlerHeartbeat<Function<Duration, Run>> ofSimulator() {
    return SIMULATOR.get();
  }

  public void enter(T call) {
    context = call;
    beats.setRelease(beats.getPlain() + 1);
  }

  /**
   * Throws if the watcher has abandoned the call, whose context this thread must then leave alone.
   */
  public void leave() {
    if (beats.getAndIncrement() == ABANDONED) {
      throw new CancellationException("the handler returned too late");
    }
    context = null;
  }

  /**
   * If one call has run through the polls of the whole limit, takes its context from the worker.
   */
  public Optional<T> abandonIfStuck(Duration limit) {
    long beat = beats.getAcquire();
    polls = beat % 2 == 1 && beat == lastBeat ? polls + 1 : 0;
    lastBeat = beat;
    T call = context;
    if (polls > limit.dividedBy(POLL) && Debugger.holdsAThread()) {
      polls = 0;
    }
    boolean stuck = polls > limit.dividedBy(POLL) && beats.compareAndSet(beat, ABANDONED);
    return stuck ? Optional.ofNullable(call) : Optional.empty();
  }

  /** The task's result, or empty if it is not done after one poll. What it threw is thrown here. */
  public static <R> Optional<R> awaitPoll(Future<R> task) {
    try {
      return Optional.of(task.get(POLL.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
    }
  }
}
