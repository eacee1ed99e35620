package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.StateQueue;
import dev.beforehand.impl.ProcessState.Phase;

/**
 * A read-only view of the system state whose successors are being made. One object is moved from
 * state to state, so that the search allocates nothing for each.
 */
final class ParentState {
  final LocalState[] processes;

  /** Its index in the queue. */
  int index;

  /** Its key starts at {@code keys[at]}. */
  long[] keys = new long[0];

  int at;

  /** Masks, with one bit for each process, of those that hold the lock and that are down. */
  int holders;

  int down;

  /** Whether any client waits for an answer. */
  boolean anyWaits;

  /** Whether nothing more is obliged to happen, and the clients have made any final calls. */
  boolean settled;

  private final StateSchema schema;
  private final BitLayout layout;

  ParentState(StateSchema schema, BitLayout layout) {
    this.schema = schema;
    this.layout = layout;
    this.processes = new LocalState[schema.nodes];
  }

  void moveTo(StateQueue queue, int newIndex) {
    index = newIndex;
    keys = queue.pageOf(index);
    at = index % StateQueue.PAGE * layout.words;
    holders = 0;
    down = 0;
    anyWaits = false;
    for (int process = 0; process < processes.length; process++) {
      LocalState state =
          schema.transitions.statesOf(process).get(get(schema.localStates + process));
      processes[process] = state;
      holders |= state.phase == Phase.HOLDING ? 1 << process : 0;
      down |= state.phase == Phase.DOWN && index != StateQueue.ROOT ? 1 << process : 0;
      anyWaits |= state.phase == Phase.WAITING;
    }
  }

  boolean isDown(int process) {
    return (down & 1 << process) != 0;
  }

  int get(int slot) {
    return layout.get(keys, at, slot);
  }

  ChannelContents channel(int slot) {
    return schema.channel(slot, get(slot));
  }
}
