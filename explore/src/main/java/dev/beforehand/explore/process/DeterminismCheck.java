package dev.beforehand.explore.process;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.ProtocolException;
import dev.beforehand.impl.step.RandomSource;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.Objects;

/**
 * Runs a step more than once, since the search will take its outcome as the only one for its random
 * numbers: it must be the same each time, and be made of values that can be compared.
 */
record DeterminismCheck(
    StepFunction function, int process, ProcessState before, Input input, long now) {
  // So much later that even a coarse clock has moved.
  private static final long MUCH_LATER = Duration.ofDays(400).toNanos() + 123_456_789;
  private static final int REPEATS = 20;

  /**
   * The step.
   *
   * @param immutable whether the state and the input are, so that no copy need be kept to compare
   * @throws ProtocolException if the handler fails, or is not deterministic
   * @throws InputException if its states or messages cannot be compared
   */
  Step run(boolean immutable, RandomSource random) {
    Step step =
        immutable
            ? function.step(process, before, input, now, random)
            : function.guardedStep(process, before, input, now, random);
    requireSame(step, again(step, now));
    return step;
  }

  /** Whether the clock makes a step, whose handler does not read the time, depend on it. */
  boolean clockReadsTime(Step step) {
    if (!function.traits().hasClock() || step.equals(again(step, now + MUCH_LATER))) {
      return false;
    }
    // A handler that tosses a coin must not pass for a clock that reads the time.
    for (int i = 0; i < REPEATS; i++) {
      requireSame(step, again(step, now));
    }
    return true;
  }

  /** The step with the same random numbers, at this time. */
  Step again(Step step, long time) {
    return function.step(process, before, input, time, RandomSource.replaying(step.draws()));
  }

  private void requireSame(Step first, Step second) {
    if (first.equals(second) && first.hashCode() == second.hashCode()) {
      return;
    }
    String handler = function.handler(process, input);
    if (!Objects.equals(PlainValues.plain(first), PlainValues.plain(second))) {
      throw new ProtocolException(
          handler
              + " is not deterministic: run twice on the same state and input, it did different"
              + " things",
          first.effects(),
          null);
    }
    Object culprit = first.next().state();
    for (int i = 0; i < first.effects().size(); i++) {
      Effect again = second.effects().get(i);
      if (first.effects().get(i) instanceof Effect.Send send
          && (!send.equals(again) || send.hashCode() != again.hashCode())) {
        culprit = send.message();
      }
    }
    throw new InputException(
        ("%s made a %s twice with the same content, but the two are not equal or differ in"
                + " hashCode. The model checker compares states and messages by value: use"
                + " records, and lists in place of arrays")
            .formatted(handler, culprit.getClass().getName()));
  }
}
