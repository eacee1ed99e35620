package dev.beforehand.checker.linear;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model prepared for the actions of one key, which it knows by number. Beyond {@link #step}, each
 * method tells the search of orders that it need not try.
 */
interface Machine {
  /** From {@link #exit}: the state has no single way out. */
  int OPEN = -1;

  /** From {@link #exit}: nobody ever calls the way out. */
  int SHUT = -2;

  /** What an action does, in whichever state. */
  enum Effect {
    /** It changes nothing. */
    READ,
    /** It can always happen, and what was there before makes no difference afterwards. */
    OVERWRITE,
    /** It can always happen. */
    EXTEND,
    OTHER
  }

  Object initial();

  @Nullable Object step(Object state, int action);

  Effect effect(int action);

  /** Whether no action that can be refused fits from here on, until the state is overwritten. */
  default boolean isUnseen(Object state) {
    return false;
  }

  /** A state that allows whatever any state allows, if the model has one. */
  default @Nullable Object wildcard() {
    return null;
  }

  /**
   * The actions that are worth taking just so that this one fits, apart from an {@link #exit}. Null
   * for all actions if the model cannot tell.
   */
  default int @Nullable [] enablers(int action) {
    return null;
  }

  /** The action that must come before this state lets any other process go on. */
  default int exit(Object state) {
    return OPEN;
  }

  /** Runs a model as it is. */
  class Plain<S, A> implements Machine {
    private final Model<S, A> model;
    private final List<A> actions;

    Plain(Model<S, A> model, List<A> actions) {
      this.model = model;
      this.actions = actions;
    }

    @Override
    public Object initial() {
      return model.initial();
    }

    @Override
    @SuppressWarnings("unchecked") // Each state came from the model.
    public @Nullable Object step(Object state, int action) {
      return model.step((S) state, actions.get(action));
    }

    @Override
    public Effect effect(int action) {
      return model.isRead(actions.get(action)) ? Effect.READ : Effect.OTHER;
    }
  }
}
