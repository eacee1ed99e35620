package dev.beforehand.threads.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.util.SplittableRandom;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import org.jspecify.annotations.Nullable;

/** The private fields of the JDK that the simulation needs. The agent opens their packages. */
final class JdkFields {
  private static final Field FINAL_ID = field(Thread.class, "tid");
  private static final VarHandle ID = handle(Thread.class, "tid");
  private static final VarHandle SEED = handle(Thread.class, "threadLocalRandomSeed");
  private static final VarHandle PROBE = handle(Thread.class, "threadLocalRandomProbe");
  private static final VarHandle SECOND_SEED =
      handle(Thread.class, "threadLocalRandomSecondarySeed");
  private static final VarHandle OWNER =
      handle(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");

  private JdkFields() {}

  static long id(Thread thread) {
    return (long) ID.get(thread);
  }

  /** Sets the thread's id, and the state of its {@code ThreadLocalRandom}. */
  static void reseed(Thread thread, long id, SplittableRandom random) {
    Carrier.suspendSimulation();
    try {
      FINAL_ID.setLong(thread, id);
      SEED.set(thread, random.nextLong());
      PROBE.set(thread, random.nextInt() | 1);
      SECOND_SEED.set(thread, random.nextInt() | 1);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot set the id of a thread", e);
    } finally {
      Carrier.resumeSimulation();
    }
  }

  static @Nullable Thread owner(AbstractOwnableSynchronizer lock) {
    return (Thread) OWNER.getVolatile(lock);
  }

  private static Field field(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new LinkageError("this JDK lacks a field that the simulation needs", e);
    }
  }

  private static VarHandle handle(Class<?> type, String name) {
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .unreflectVarHandle(field(type, name));
    } catch (IllegalAccessException e) {
      throw new LinkageError("the agent has not opened " + type, e);
    }
  }
}
