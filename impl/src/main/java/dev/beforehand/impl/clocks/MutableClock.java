package dev.beforehand.impl.clocks;

import dev.beforehand.histories.InputException;

/**
 * Adapts a library's own clock for a {@code ClockExperiment}. Each start of a process has one
 * instance, whose constructor takes nothing, the process's number, a {@code Store}, or both. The
 * library may read the system's clock. An exception is a refusal, and no violation.
 *
 * @param <S> the library's stamp, which must not change once it is returned
 */
public interface MutableClock<S> {
  /** How one stamp compares with another. */
  enum Order {
    BEFORE,
    EQUAL,
    AFTER,
    CONCURRENT;

    /** The order that a result of {@code compareTo} stands for. */
    public static Order of(int comparison) {
      return comparison < 0 ? BEFORE : comparison > 0 ? AFTER : EQUAL;
    }
  }

  /** The stamp of a send or a local event. */
  S tick() throws Exception;

  /** The stamp of the receipt of a message that {@code carried} a stamp. */
  S receive(S carried) throws Exception;

  /** The library's own comparison. The default is for stamps that are {@link Comparable}. */
  @SuppressWarnings("unchecked") // Stamps of one clock are of one type.
  default Order compare(S a, S b) {
    if (!(a instanceof Comparable<?>)) {
      throw new InputException(a.getClass().getName() + " is not Comparable");
    }
    return Order.of(((Comparable<S>) a).compareTo(b));
  }

  /**
   * Whether {@link #compare} promises {@code CONCURRENT} for all concurrent events, as for vectors.
   * A comparison that ever says so is held to that too.
   */
  default boolean detectsConcurrency() {
    return false;
  }

  /** Whether threads may share one instance, so that the test lets two of them race. */
  default boolean isThreadSafe() {
    return false;
  }

  /**
   * Goes on after a restart, from the last stamp of the process. It is not called on a clock that
   * takes a {@code Store}, which keeps there what it needs.
   */
  default void resume(S stored) throws Exception {
    receive(stored);
  }
}
