package dev.beforehand.checker.linear;

import org.jspecify.annotations.Nullable;

/**
 * How an object behaves when its operations come one at a time. Each {@code key} of a history is a
 * separate object, and several are checked at once, so a model must keep no state of its own.
 *
 * @param <S> the object's state: immutable, with {@code equals} and {@code hashCode}
 * @param <A> an operation with its arguments and result: immutable, with the same two methods
 */
public interface Model<S, A> {

  S initial();

  /**
   * What a recorded call asked for and, if it returned, what it got.
   *
   * @throws IllegalArgumentException if the call makes no sense here; the user sees the message
   */
  A action(Call call);

  /** The state after the action, or null if the action cannot happen in this state. */
  @Nullable S step(S state, A action);

  /** Whether the action changes no state, wherever it can happen. Saying so shortens the search. */
  default boolean isRead(A action) {
    return false;
  }

  /** The name in reports. */
  default String name() {
    return getClass().getSimpleName();
  }

  /** The state as a clause, such as "the queue is empty". */
  default String describe(S state) {
    return "the state is " + ValueLabels.clip(state.toString());
  }

  /** A clause that says why {@link #step} refuses the action in this state. */
  default String refusal(S state, A action) {
    return "the model does not allow it then";
  }
}
