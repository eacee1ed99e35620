package dev.beforehand.impl.nodes;

import dev.beforehand.impl.Request;

/**
 * One process as an ordinary mutable object. It lives from a start to the next crash or the end of
 * the run. One thread calls its methods and runs its tasks, one at a time, and none may block.
 *
 * <p>If its traits say that it is threaded, it may block. Each call then gets a new thread, and the
 * messages from each sender come on one thread, in order.
 *
 * @param <M> the messages, which may be any objects
 */
public interface Node<M> {

  /**
   * This process's client calls an operation, which the node answers through its {@link
   * Environment}, now or later. After a timeout the client may call again while the earlier request
   * is still under way.
   */
  void onCall(Request request);

  /** A message arrives. */
  void onMessage(int from, M message);

  /**
   * What invariants and reports see of this node: an immutable value, such as a record. It is asked
   * for after every step. By default they see nothing.
   */
  default Object state() {
    return "";
  }
}
