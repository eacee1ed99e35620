package dev.beforehand.checker;

import java.util.Optional;

/**
 * A property that is a fold over calls and their ends, so that one class judges both histories and
 * the model checker's states. It sees the operations that it {@link #judges}. Its methods are pure.
 *
 * <p>Unless it {@link #isSafety is a safety property}, it holds only of a run that has settled.
 *
 * @param <M> what it remembers: an immutable value with {@code equals}. Each distinct one
 *     multiplies the model checker's states, so it should hold no more than the verdict needs
 */
public interface Monitor<M> extends Property {

  /** The memory before any call. */
  M initial();

  /**
   * The memory after one more event.
   *
   * @throws IllegalArgumentException if the event makes no sense; the user sees the message
   */
  M step(M memory, CallEvent event);

  /**
   * What is wrong so far, as a sentence without a full stop. It is asked after each step.
   *
   * @param settled whether the run is over, and nothing more is obliged to happen
   */
  Optional<String> violation(M memory, boolean settled);

  /** Why a run that ends with this memory did not put the property to the test, if it did not. */
  default Optional<String> whyUntested(M memory) {
    return Optional.empty();
  }

  /** Whether a report marks this event, given the memory at the violation. */
  default boolean isWitness(M memory, CallEvent event) {
    return false;
  }

  /**
   * Whether the verdict can depend on the order of different processes' events. If so, they come in
   * their order in real time, which a history must then have.
   */
  default boolean usesOrder() {
    return true;
  }

  @Override
  default Finding check(Analysis analysis) {
    return new HistoryFold<>(this, analysis).finding();
  }
}
