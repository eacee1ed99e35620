package dev.beforehand.impl.nodes;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.step.ContextMisuseException;
import dev.beforehand.impl.step.StepFunction;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a node the context of the step that it is in, and refuses it anywhere else. A refusal fails
 * the step even if the node catches it, as libraries and futures do.
 */
final class StepAccess {
  // Java asks for childValue on the thread that makes another, which is how that is noticed.
  private static final ThreadLocal<@Nullable StepAccess> RUNNING =
      new InheritableThreadLocal<>() {
        @Override
        protected @Nullable StepAccess childValue(@Nullable StepAccess parent) {
          if (parent != null && !isLoadingAClass()) {
            throw parent.refuse(parent.noteThreadUse("a node made a thread"));
          }
          return null;
        }
      };

  private final AtomicReference<@Nullable String> threadUse;
  private @Nullable Context<Object> context;
  private @Nullable RuntimeException refusal;

  /** The first use of another thread by any node of the test is kept in {@code threadUse}. */
  StepAccess(AtomicReference<@Nullable String> threadUse) {
    this.threadUse = threadUse;
  }

  /** Runs the node's code as one step. */
  void during(Context<Object> step, Runnable code) {
    requireNoThreadUse();
    context = step;
    RUNNING.set(this);
    try {
      code.run();
    } catch (RuntimeException e) {
      refusal = refusal == null ? e : refusal;
    } finally {
      RUNNING.set(null);
      context = null;
    }
    requireNoThreadUse();
    if (refusal != null) {
      throw refusal;
    }
  }

  void use(Consumer<Context<Object>> action) {
    read(
        step -> {
          action.accept(step);
          return step;
        });
  }

  <T> T read(Function<Context<Object>, T> action) {
    requireOwnStep();
    try {
      return action.apply(requireNonNull(context));
    } catch (RuntimeException e) {
      throw refuse(e);
    }
  }

  void requireOwnStep() {
    StepAccess running = RUNNING.get();
    if (running == null) {
      throw noteThreadUse("another thread used a node's environment");
    }
    if (!running.equals(this)) {
      throw running.refuse(
          new ContextMisuseException(
              "used the environment of another node, or of an earlier run or start."
                  + " Look for static fields, and callbacks in messages or in the store"));
    }
  }

  /** Makes the step fail with this exception, which the caller throws. */
  RuntimeException refuse(RuntimeException problem) {
    refusal = refusal == null ? problem : refusal;
    return problem;
  }

  private RuntimeException noteThreadUse(String what) {
    RuntimeException problem = new IllegalStateException(what);
    threadUse.compareAndSet(null, what + StepFunction.sourceLocation(problem));
    return problem;
  }

  private void requireNoThreadUse() {
    String use = threadUse.get();
    if (use != null) {
      throw ContextMisuseException.withoutLocation(
          "cannot be simulated, because "
              + use
              + ". Run all work on Environment.scheduler(), or declare Traits.threaded()");
    }
  }

  /** A logger may start its thread when it is loaded, and that one takes no part in a run. */
  private static boolean isLoadingAClass() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
  }
}
