package dev.beforehand.faults.services;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.histories.Event;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * One client of any service, as a thin adapter over its driver. Its calls come on the thread that
 * connected, one at a time.
 *
 * <p>An exception means that the outcome is unknown. The harness keeps the client, as a service
 * would. It closes it and connects a new one if a call hangs, or if calls keep failing once the
 * faults have healed. So an adapter needs no retries or timeouts.
 */
public interface CallClient {
  /** Makes clients; most often the adapter's constructor. */
  interface Connector {
    CallClient connect(ClientSetup setup) throws Exception;
  }

  /** Something to do with the data under a key. It returns plain data, or null. */
  interface KeyAction {
    @Nullable Object on(String key) throws Exception;
  }

  /**
   * The client of one call.
   *
   * @param read gives the state that the call may change, and changes nothing
   * @param driver what to close with the client
   */
  static CallClient of(KeyAction call, KeyAction read, AutoCloseable driver) {
    return of(key -> null, call, read, driver);
  }

  /** Likewise, for a key that must be {@linkplain #prepare prepared}. */
  static CallClient of(KeyAction prepare, KeyAction call, KeyAction read, AutoCloseable driver) {
    return new CallClient() {
      @Override
      public void prepare(String key) throws Exception {
        prepare.on(key);
      }

      @Override
      public Completion call(Invocation invocation) throws Exception {
        KeyAction action = invocation.name().equals(Event.READ) ? read : call;
        return Completion.ok(action.on(requireNonNull(invocation.key())));
      }

      @Override
      public void close() throws Exception {
        driver.close();
      }
    };
  }

  /** Gives a new key its first state. One client does so for all, before any fault. */
  default void prepare(String key) throws Exception {}

  /**
   * Makes one call.
   *
   * @param invocation its key is never null, is new in each run, and has only letters, digits and
   *     dashes beside the workload's own key
   * @return {@code Completion.ok(result)}, or {@code Completion.fail(why)} if it surely had no
   *     effect
   */
  Completion call(Invocation invocation) throws Exception;

  /** Frees the connection. It comes on a thread of its own, maybe while a call hangs. */
  void close() throws Exception;
}
