package dev.beforehand.explore.process;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.RandomSource;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out whether a step depends on stamps, by running it with others. */
final class StampUse {
  /** Of each kind of stamp, a low one and a high one. */
  private static final List<List<Stamp>> PROBES =
      List.of(
          List.of(new Stamp.Scalar(1), new Stamp.Scalar(Long.MAX_VALUE / 3)),
          List.of(new Stamp.Hybrid(1, 0), new Stamp.Hybrid(Long.MAX_VALUE / 3, 7)),
          List.of(
              Stamp.Vector.of(Map.of()),
              Stamp.Vector.of(Map.of("P0", 1_000_003L, "P1", 1_000_005L))));

  private final StepFunction clockless;
  private final int process;
  private final ProcessState before;
  private final Input input;
  private final long now;

  /**
   * A check of one step of a function that has no clock, and so hands on the stamps that it gets.
   */
  StampUse(StepFunction clockless, int process, ProcessState before, Input input, long now) {
    this.clockless = clockless;
    this.process = process;
    this.before = before;
    this.input = input;
    this.now = now;
  }

  /**
   * Whether other stamps give another result than this one. Null makes asking the context or a
   * message for its stamp throw, and any call on the stamp that a send returns. The others show
   * what null lets pass: such a stamp that is stored, sent or matched by its type, and a stored
   * message.
   */
  boolean changes(Step usual) {
    if (differs(usual, null, null)) {
      return true;
    }
    for (List<Stamp> pair : PROBES) {
      if (differs(usual, pair.get(0), pair.get(1)) || differs(usual, pair.get(1), pair.get(0))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether the real stamps of this step made a difference. That shows a test for one value or
   * range, which the few stamps of {@link #changes} can miss.
   */
  boolean changed(Step stamped) {
    List<Effect> effects = stamped.effects().stream().map(StampUse::withoutStamp).toList();
    return differs(
        new Step(stamped.next(), effects, stamped.readTime(), stamped.draws()), null, null);
  }

  private static Effect withoutStamp(Effect effect) {
    if (effect instanceof Effect.Send send) {
      return new Effect.Send(send.to(), send.message(), null);
    }
    if (effect instanceof Effect.Receive receive) {
      return new Effect.Receive(receive.message(), null);
    }
    return effect instanceof Effect.Local local ? new Effect.Local(local.timer(), null) : effect;
  }

  @SuppressWarnings("NullAway") // The null stamp is meant to break a handler that uses it.
  private boolean differs(Step usual, @Nullable Stamp own, @Nullable Stamp carried) {
    ProcessState state =
        new ProcessState(before.state(), own, before.phase(), before.timers(), before.client());
    Input stamped =
        input instanceof Input.Deliver in
            ? new Input.Deliver(in.from(), in.message(), carried)
            : input;
    try {
      Step step =
          clockless.step(process, state, stamped, now, RandomSource.replaying(usual.draws()));
      return !step.next().state().equals(usual.next().state())
          || !step.draws().equals(usual.draws())
          || !step.effects().equals(usual.effects());
    } catch (RuntimeException e) {
      return true;
    }
  }
}
