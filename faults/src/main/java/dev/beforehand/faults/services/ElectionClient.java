package dev.beforehand.faults.services;

import dev.beforehand.faults.locks.ClientSetup;

/**
 * One candidate in a leader election, as a thin adapter over its library. The election's name is
 * {@link ClientSetup#lock}. It leads from when it says that it is elected until it says that it has
 * stepped down, or until {@link #stop} is called.
 */
public interface ElectionClient {
  /** Makes candidates that have not started; most often the adapter's constructor. */
  interface Connector {
    ElectionClient connect(ClientSetup setup, Leadership leadership) throws Exception;
  }

  /** What the library's callbacks tell, at once and on any thread. */
  interface Leadership {
    void elected();

    void steppedDown();
  }

  /** Stands for election, without waiting to win. It is called again after {@link #stop}. */
  void start() throws Exception;

  /** Withdraws from the election, and gives up any leadership. */
  void stop() throws Exception;

  /** Frees the connection. It comes on a thread of its own, maybe while the candidate stands. */
  void close() throws Exception;
}
