package dev.beforehand.threads.runtime;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The static fields of one program. Those of each rewritten class are in an instance of a generated
 * holder, a {@link Runnable} that runs the class's initialiser. It is made at the first use of the
 * class, by the JVM's own rules for initialisation.
 */
final class StaticFields {
  private @Nullable Object[] initialised = new Object[256];
  private final Map<Integer, Runnable> begun = new HashMap<>();
  private final Map<Integer, Throwable> failed = new HashMap<>();

  Object holder(int index, Class<?> type) {
    Object holder = index < initialised.length ? initialised[index] : null;
    return holder != null ? holder : initialise(index, type);
  }

  private Object initialise(int index, Class<?> type) {
    Runnable holder = begun.get(index);
    boolean first = holder == null;
    if (holder == null) {
      Program.loaderOr(type.getClassLoader());
      holder = newHolder(type);
      begun.put(index, holder);
    }
    // Other threads wait here for the initialiser, and its own goes through.
    MonitorHooks.enterAtOnce(holder);
    ThreadHooks.forbidSwitches();
    try {
      if (first) {
        run(index, holder);
      } else if (failed.containsKey(index)) {
        Error error = new NoClassDefFoundError("Could not initialize class " + type.getName());
        error.initCause(failed.get(index));
        throw error;
      }
      return holder;
    } finally {
      ThreadHooks.allowSwitches();
      MonitorHooks.exit();
    }
  }

  private void run(int index, Runnable holder) {
    try {
      holder.run();
    } catch (Throwable thrown) {
      failed.put(index, thrown);
      throw thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
    }
    if (index >= initialised.length) {
      initialised = Arrays.copyOf(initialised, 2 * index);
    }
    initialised[index] = holder;
  }

  private static Runnable newHolder(Class<?> type) {
    Carrier.suspendSimulation();
    try {
      return (Runnable) type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make " + type.getName(), e);
    } finally {
      Carrier.resumeSimulation();
    }
  }
}
