package dev.beforehand.impl.nodes;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of a process that is a mutable node, after one step.
 *
 * @param host the node, which goes on changing
 * @param view what {@link Node#state} gave after that step
 */
public record NodeState(HostedNode<?> host, Object view) {

  /** The view of a node whose {@code create} has not yet returned. */
  static final Object STARTING = Placeholder.STARTING;

  private enum Placeholder {
    STARTING
  }

  /** Whether the process is a node that has no state yet. */
  public static boolean isStarting(Object state) {
    return state instanceof NodeState node && node.view == STARTING;
  }

  /** Stops the process's threads and its disk, if it is a node. */
  public static void stop(@Nullable Object state) {
    if (state instanceof NodeState node) {
      node.host.stop();
    }
  }

  /** What a user's code sees of a process's state, be it that of a node or any other. */
  public static Object visible(Object state) {
    return state instanceof NodeState node ? node.view : state;
  }

  /** Tells of a message, result or state that has changed since a node handed it over, if any. */
  public static Optional<String> changedValue(Object state) {
    return state instanceof NodeState node ? node.host.changedValue() : Optional.empty();
  }
}
