package dev.beforehand.impl.nodes;

import java.util.Optional;

/**
 * The state of a process that is a mutable node, after one step.
 *
 * @param host the node, which goes on changing
 * @param view what {@link Node#state} gave after that step
 */
public record NodeState(HostedNode<?> host, Object view) {

  /** What a user's code sees of a process's state, be it that of a node or any other. */
  public static Object visible(Object state) {
    return state instanceof NodeState node ? node.view : state;
  }

  /** Tells of a message, result or state that has changed since a node handed it over, if any. */
  public static Optional<String> changedValue(Object state) {
    return state instanceof NodeState node ? node.host.changedValue() : Optional.empty();
  }
}
