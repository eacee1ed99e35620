package dev.beforehand.impl;

import dev.beforehand.histories.Stamp;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Service}'s handler can read, and its only way to act: to send, set timers and
 * answer its client. It is valid only until the handler returns.
 */
public interface Context<M> {

  /** This process: a number from 0 to {@code nodes() - 1}. */
  int self();

  /** The number of processes. */
  int nodes();

  /** The other processes, in order. */
  default List<Integer> peers() {
    return IntStream.range(0, nodes()).filter(process -> process != self()).boxed().toList();
  }

  /** The processes that serve, in order: all of them, unless {@link Traits} gives roles. */
  List<Integer> servers();

  /**
   * A number from 0 to {@code bound - 1}. It follows from the run's seed, and a replay gives it
   * again. The model checker tries each one, so a small bound suits it best.
   */
  int random(int bound);

  /** The stamp of this process's latest event. Before the first, it is below all others. */
  Stamp stamp();

  /** This process's physical clock in nanoseconds. Under skew it is offset, drifts and jumps. */
  long now();

  /** Sends a message to one process, which may be this one, and returns the send's stamp. */
  Stamp send(int to, M message);

  /** Sends a message to all other processes, as one event, and returns its stamp. */
  Stamp broadcast(M message);

  /** Calls {@link Service#onTimer} after the delay, in place of any timer of that name. */
  void setTimer(String timer, Duration delay);

  /** Stops the timer of this name, if it is set. */
  void cancelTimer(String timer);

  /**
   * Answers a request of this process's client: it took effect, with this immutable result. Like
   * the next two, this does nothing if the client no longer waits for that request.
   */
  void ok(Request request, @Nullable Object result);

  /** Answers that the request has no effect, and never will. */
  void fail(Request request);

  /** Answers that nobody knows whether the request takes effect, as a timeout does. */
  void info(Request request);

  /** Answers the client's request: it now holds the lock. */
  void grant();

  /** Grants the lock with a fencing token. */
  void grant(long token);

  /** Grants the lock with a fencing token, as a lease that has this long left. */
  void grant(long token, Duration lease);

  /** Answers the client of a global clock. */
  void answer(long stamp);

  /** Tells the client that its request failed and has no effect. */
  void fail();
}
