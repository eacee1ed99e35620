package dev.beforehand.faults.live;

import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import java.util.function.Consumer;

/** A system under test, as a {@link LiveRun} sees it. It records the calls that it carries. */
public interface Deployment extends FaultTarget {

  /**
   * A call that a client makes.
   *
   * @param time when, on the run's clock
   * @param holds whether the client holds something that others wait for
   * @param isFinal whether it is one of the workload's final calls
   */
  record Call(int client, Invocation invocation, long time, boolean holds, boolean isFinal) {}

  /** Whether a client that holds nothing is to make another call. */
  boolean wantsCalls(int client);

  /** Whether the system has a way to be asked this. Clients make no other call. */
  default boolean canSend(Invocation call) {
    return true;
  }

  /** Sends a call, and does not block. The answer goes to {@code done} under the run's lock. */
  void send(Call call, Consumer<Completion> done);

  /** Hears how a call has ended for its client, which may have given it up. */
  void ended(Call call, Completion end, long time);
}
