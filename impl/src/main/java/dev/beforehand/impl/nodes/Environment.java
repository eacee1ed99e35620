package dev.beforehand.impl.nodes;

import dev.beforehand.impl.Request;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link Node} may use of the world. The node keeps it, and uses it only from its own
 * methods and tasks, or from any of its threads if its traits say that it is threaded.
 *
 * @param <M> the messages
 */
public interface Environment<M> {

  /** This process: a number from 0 to {@code nodes() - 1}. */
  int self();

  /** The number of processes. */
  int nodes();

  /** The processes that serve, in order: all of them, unless the traits give roles. */
  List<Integer> servers();

  /**
   * Sends a message to one process, which may be this one. The receiver gets this very object, so
   * nobody may change it from now on.
   */
  void send(int to, M message);

  /**
   * Runs tasks in virtual time, on the node's one thread. A task with no delay given runs when the
   * current method or task has returned, and nothing comes between them. A scheduled one is a step
   * of its own. A {@link Runnable} that throws fails the run, and a crash drops all tasks. For a
   * threaded node it is one more thread.
   */
  ScheduledExecutorService scheduler();

  /** This process's physical clock. Under skew it is offset, drifts and jumps. */
  Clock clock();

  /** Random numbers that follow from the run's seed. */
  Random random();

  /** What survives a crash of this process. It is empty at the start of a run. */
  Store store();

  /**
   * A directory on this process's simulated disk, which is empty at the start of a run. A crash
   * loses or tears what was not forced. Its paths have no {@code java.io.File}.
   */
  default Path disk() {
    return store().disk();
  }

  /**
   * Answers a request of this process's client: it took effect, with this immutable result. Like
   * the next two, this does nothing if the client no longer waits for that request.
   */
  void ok(Request request, @Nullable Object result);

  /** Answers that the request has no effect, and never will. */
  void fail(Request request);

  /** Answers that nobody knows whether the request takes effect, as a timeout does. */
  void info(Request request);

  /** Answers a lock's {@code acquire} with a fencing token. Without one, {@link #ok} does that. */
  void grant(long token);

  /** Likewise, as a lease that has this long left. */
  void grant(long token, Duration lease);
}
