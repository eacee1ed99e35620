package dev.beforehand.impl.step;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Context} that a handler gets for one step. It ticks the clock, collects the effects,
 * and refuses those that the API forbids, such as a grant that nobody asked for.
 */
final class StepContext<M> implements Context<M> {
  private static final int MAX_EFFECTS = 100_000;

  /** A handler did what it may not. The message completes a sentence that names the handler. */
  static final class ContextMisuseException extends RuntimeException {
    ContextMisuseException(String message) {
      super(message);
    }
  }

  final List<Effect> effects = new ArrayList<>(4);
  Stamp stamp;
  Phase phase;
  List<String> timers;
  private final StepFunction function;
  private final int self;
  private final long now;
  private int ticks;
  private boolean readTime;

  StepContext(StepFunction function, int self, ProcessState before, long now) {
    this.function = function;
    this.self = self;
    this.stamp = before.clock();
    this.phase = before.phase();
    this.timers = before.timers();
    this.now = now;
  }

  Step finish(Object state) {
    return new Step(new ProcessState(state, stamp, phase, timers), effects, readTime);
  }

  /** Stamps an event, if there is a clock. A receipt passes the stamp that its message carried. */
  @Nullable Stamp tick(@Nullable Stamp carried) {
    if (!function.traits().hasClock()) {
      return null;
    }
    Clock clock = function.clock();
    String name = StepFunction.name(self);
    // No two events happen in the same nanosecond, or a wall clock would fail with no skew at all.
    long at = now + ticks++;
    Stamp next =
        carried == null ? clock.tick(stamp, name, at) : clock.receive(stamp, carried, name, at);
    if (next == null || next.getClass() != stamp.getClass()) {
      throw new ContextMisuseException(
          "got " + next + " from the clock, which is not of the kind of " + stamp);
    }
    stamp = next;
    return next;
  }

  void add(Effect effect) {
    if (effects.size() == MAX_EFFECTS) {
      throw new ContextMisuseException(
          "never ends: it sent or set " + MAX_EFFECTS + " things in one step");
    }
    effects.add(effect);
  }

  Stamp transmit(int to, @Nullable Object message) {
    if (message == null) {
      throw new ContextMisuseException("sent null as a message");
    }
    add(new Effect.Send(to, message, tick(null)));
    return stamp;
  }

  @Override
  public int self() {
    return self;
  }

  @Override
  public int nodes() {
    return function.nodes();
  }

  @Override
  public List<Integer> peers() {
    return function.peers(self);
  }

  @Override
  public Stamp stamp() {
    return stamp;
  }

  @Override
  public long now() {
    readTime = true;
    return now;
  }

  @Override
  public Stamp send(int to, M message) {
    if (to < 0 || to >= nodes()) {
      throw new ContextMisuseException(
          "sent to the unknown process %d; the processes are 0 to %d".formatted(to, nodes() - 1));
    }
    return transmit(to, message);
  }

  @Override
  public Stamp broadcast(M message) {
    return transmit(Effect.Send.ALL, message);
  }

  @Override
  public void setTimer(String timer, Duration delay) {
    if (delay.isNegative() || delay.toDays() > 365) {
      throw new ContextMisuseException(
          "set the timer " + timer + " to " + delay + ", outside 0 to 365 days");
    }
    add(new Effect.SetTimer(timer, delay.toNanos()));
    if (!timers.contains(timer)) {
      String[] more = timers.toArray(new String[timers.size() + 1]);
      more[timers.size()] = timer;
      Arrays.sort(more);
      timers = List.of(more);
    }
  }

  @Override
  public void cancelTimer(String timer) {
    if (timers.contains(timer)) {
      add(new Effect.CancelTimer(timer));
      unset(timer);
    }
  }

  void unset(String timer) {
    List<String> rest = new ArrayList<>(timers);
    rest.remove(timer);
    timers = List.copyOf(rest);
  }

  @Override
  public void grant() {
    complete(true, new Effect.Ok(Event.ACQUIRE, null, null, null));
  }

  @Override
  public void grant(long token) {
    complete(true, new Effect.Ok(Event.ACQUIRE, null, token, null));
  }

  @Override
  public void grant(long token, Duration lease) {
    complete(true, new Effect.Ok(Event.ACQUIRE, null, token, lease.toNanos()));
  }

  @Override
  public void answer(long value) {
    complete(false, new Effect.Ok(Event.STAMP, value, null, null));
  }

  @Override
  public void fail() {
    requireWaiting("failed a request");
    add(new Effect.Fail(function.operation()));
    phase = Phase.IDLE;
  }

  private void complete(boolean isGrant, Effect.Ok ok) {
    if (isGrant != function.traits().isLock()) {
      throw new ContextMisuseException(
          isGrant
              ? "called grant, but its traits say that it is a global clock"
              : "called answer, which needs Traits.globalClock(); a lock calls grant");
    }
    requireWaiting(isGrant ? "made a grant" : "gave an answer");
    add(ok);
    phase = isGrant ? Phase.HOLDING : Phase.IDLE;
  }

  private void requireWaiting(String act) {
    if (phase != Phase.WAITING) {
      throw new ContextMisuseException(
          act
              + " that nobody asked for: its client "
              + (phase == Phase.HOLDING ? "already holds the lock" : "has no request open"));
    }
  }
}
