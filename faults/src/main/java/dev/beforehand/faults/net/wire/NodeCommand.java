package dev.beforehand.faults.net.wire;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.impl.step.Input;
import java.util.List;

/**
 * What the coordinator tells a node to do. The node acknowledges each command by counting it in its
 * next {@link JournalEntry}.
 */
public sealed interface NodeCommand {
  /**
   * Another process.
   *
   * @param incarnation the id of its current incarnation, unique over all runs
   * @param via the proxy that leads to it
   */
  record Peer(int process, int incarnation, HostPort via) {}

  /**
   * Runs a process from its start or, if it has earlier steps, from a restart.
   *
   * @param earlierSteps the causes of its earlier steps, which give it its last state again
   * @param sent how many messages it has sent in earlier incarnations
   */
  record StartProcess(
      int self,
      int incarnation,
      Scenario scenario,
      RunClock clock,
      boolean recordsStates,
      List<Peer> peers,
      List<JournalEntry.StepCause> earlierSteps,
      long sent)
      implements NodeCommand {}

  /** A move of the client, which was due at this time. */
  record ClientInput(Input input, long due) implements NodeCommand {}

  /** A process has restarted. */
  record AddPeer(Peer peer) implements NodeCommand {}

  /** A process has crashed. Nothing more goes to it or comes from it. */
  record RemovePeer(int process) implements NodeCommand {}

  /** The commands that have no arguments. */
  enum Control implements NodeCommand {
    /** Asks for nothing but an entry. */
    PING,
    /** No timer runs from now on. */
    STOP_TIMERS,
    /** No step is taken from now on. */
    END
  }
}
