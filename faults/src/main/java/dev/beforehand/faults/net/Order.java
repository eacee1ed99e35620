package dev.beforehand.faults.net;

import dev.beforehand.faults.Scenario;
import dev.beforehand.impl.Input;
import java.util.List;

/** What the harness tells a process. Each order is counted in the process's next {@link Entry}. */
sealed interface Order {
  /**
   * Another process.
   *
   * @param life the number of its stretch between two crashes, unique over all runs
   * @param via the proxy that leads to it
   */
  record Peer(int process, int life, Address via) {}

  /**
   * Plays a process from its start or, if it has a past, from a restart.
   *
   * @param past the causes of its earlier steps, which give it its last state again
   * @param sent how many messages it has sent in earlier lives
   */
  record Begin(
      int self,
      int life,
      Scenario scenario,
      Pace pace,
      boolean narrate,
      List<Peer> peers,
      List<Entry.Cause> past,
      long sent)
      implements Order {}

  /** A move of the client, which was due at this time. */
  record Give(Input input, long due) implements Order {}

  /** A process has restarted. */
  record Meet(Peer peer) implements Order {}

  /** A process has crashed. Nothing more goes to it or comes from it. */
  record Part(int process) implements Order {}

  /** The orders that need no more said. */
  enum Simple implements Order {
    /** Asks for nothing but an entry. */
    PING,
    /** No timer runs from now on. */
    HUSH,
    /** No step is taken from now on. */
    END
  }
}
