package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Model;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model prepared for the actions of one key, which it knows by number. Beyond {@link #step}, each
 * method states a fact about the model that lets the search skip configurations. The defaults state
 * nothing, and are always right.
 */
public interface CompiledModel {
  /** From {@link #exitAction}: the state has no single way out. */
  int NO_SINGLE_EXIT = -1;

  /** From {@link #exitAction}: nobody ever calls the way out. */
  int EXIT_NEVER_CALLED = -2;

  /** What an action does, in whichever state. */
  enum ActionKind {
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

  ActionKind kind(int action);

  /** Whether only actions that fit every state fit from here on, until the state is overwritten. */
  default boolean isUnobservable(Object state) {
    return false;
  }

  /** A state that allows whatever any state allows, if the model has one. */
  default @Nullable Object wildcard() {
    return null;
  }

  /**
   * The actions that can turn a state which refuses this action into one which allows it, apart
   * from an {@link #exitAction}. Null for all actions if the model cannot tell.
   */
  default int @Nullable [] enablers(int action) {
    return null;
  }

  /** The action that must come before this state lets any other process go on. */
  default int exitAction(Object state) {
    return NO_SINGLE_EXIT;
  }

  /** Runs any model as it is written, knowing only which of its actions are reads. */
  class Unoptimized<S, A> implements CompiledModel {
    private final Model<S, A> model;
    private final List<A> actions;

    public Unoptimized(Model<S, A> model, List<A> actions) {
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
    public ActionKind kind(int action) {
      return model.isRead(actions.get(action)) ? ActionKind.READ : ActionKind.OTHER;
    }
  }
}
