package dev.beforehand.threads.runtime;

import org.jspecify.annotations.Nullable;

/**
 * Identity hash codes that follow from the seed, so that hash tables iterate alike in every run. A
 * rewritten class keeps its object's in a field. Those of lambdas, threads, futures and the like
 * are in a table of their program. Other objects of the JDK keep their real ones, since tables that
 * the whole JVM shares may have them as keys.
 */
public final class HashHooks {
  /** Marks the loaders of rewritten classes. */
  public interface RewritingLoader {}

  /** Stands in for {@code new Object()}. */
  @SuppressWarnings("EqualsHashCode") // Equality stays identity.
  public static final class PlainObject {
    private int hash;

    @Override
    public int hashCode() {
      hash = keepOrDraw(hash);
      return hash;
    }
  }

  private enum Hashing {
    REAL,
    SEEDED_IDENTITY,
    SEEDED_IDENTITY_AND_HASH_CODE
  }

  private static final ClassValue<Hashing> HASHING =
      new ClassValue<>() {
        @Override
        protected Hashing computeValue(Class<?> type) {
          Carrier.suspendSimulation();
          try {
            return hashingOf(type);
          } finally {
            Carrier.resumeSimulation();
          }
        }
      };

  private HashHooks() {}

  private static Hashing hashingOf(Class<?> type) {
    if (type.getClassLoader() instanceof RewritingLoader || type == PlainObject.class) {
      return type.isHidden() ? Hashing.SEEDED_IDENTITY_AND_HASH_CODE : Hashing.SEEDED_IDENTITY;
    }
    if (type != Thread.class && !type.getName().startsWith("java.util.concurrent.")) {
      return Hashing.REAL;
    }
    try {
      return type.getMethod("hashCode").getDeclaringClass() == Object.class
          ? Hashing.SEEDED_IDENTITY_AND_HASH_CODE
          : Hashing.REAL;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("every class has hashCode", e);
    }
  }

  /** The hash code in an object's field, or a new one if that is still 0. */
  public static int keepOrDraw(int hash) {
    if (hash != 0) {
      return hash;
    }
    SimulatedThread self = Carrier.current();
    return self == null ? 1 : draw(self.program);
  }

  private static int draw(Program program) {
    return ((++program.hashes * 0x9E3779B9) >>> 2) | (1 << 30);
  }

  /** Stands in for {@code key.hashCode()} in the JDK's hash tables. */
  public static int hashOfKey(Object key) {
    SimulatedThread self = Carrier.current();
    return self == null || !needsTable(key) ? key.hashCode() : fromTable(self.program, key);
  }

  private static boolean needsTable(Object key) {
    // The usual keys are told at once, since this is on the path of every lookup.
    if (key instanceof String || key instanceof Number || key instanceof Class) {
      return false;
    }
    Class<?> type = key.getClass();
    return (type.getClassLoader() == null || type.isHidden())
        && HASHING.get(type) == Hashing.SEEDED_IDENTITY_AND_HASH_CODE;
  }

  public static int identityHashCode(@Nullable Object object) {
    SimulatedThread self = Carrier.current();
    return self == null || object == null || HASHING.get(object.getClass()) == Hashing.REAL
        ? System.identityHashCode(object)
        : fromTable(self.program, object);
  }

  private static int fromTable(Program program, Object object) {
    // The table itself needs the real hash code.
    Carrier.suspendSimulation();
    try {
      return program.identityHashes.computeIfAbsent(object, any -> draw(program));
    } finally {
      Carrier.resumeSimulation();
    }
  }

  /** Follows {@link Enum#hashCode}. */
  public static int hashOfEnum(int real, Enum<?> constant) {
    return constant.getDeclaringClass().getClassLoader() instanceof RewritingLoader
        ? constant.name().hashCode()
        : real;
  }
}
