package dev.beforehand.threads;

import dev.beforehand.threads.rewrite.Agent;
import dev.beforehand.threads.rewrite.ObjectCopier;
import dev.beforehand.threads.rewrite.SimulationLoader;
import org.jspecify.annotations.Nullable;

/**
 * The classes that run in a {@link SimulatedJvm}. Those of users and their libraries are loaded a
 * second time, rewritten, and are then other classes than the ones that a test refers to. The JDK's
 * and Beforehand's own are shared, so objects can be used through their interfaces.
 */
public final class SimulatedClasses {
  private SimulatedClasses() {}

  /** The class's rewritten counterpart, to be constructed on a simulated thread. */
  public static Class<?> rewritten(Class<?> original) {
    return (Class<?>) copyIn((Object) original);
  }

  /**
   * A deep copy in the rewritten classes, to be made on a simulated thread.
   *
   * @throws IllegalArgumentException if it holds a lambda that is not serializable, or a user's
   *     subclass of a class of the JDK that has fields
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // Callers name a shared type; only null gives null.
  public static <T extends @Nullable Object> T copyIn(T value) {
    Agent.install();
    return (T) ObjectCopier.copyIn(value, origin -> SimulationLoader.of(origin));
  }

  /** The reverse of {@link #copyIn}. */
  @SuppressWarnings({"unchecked", "NullAway"}) // As above.
  public static <T extends @Nullable Object> T copyOut(T value) {
    return (T) ObjectCopier.copyOut(value);
  }
}
