package dev.beforehand.harness.explore;

import dev.beforehand.histories.Stamp;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells values that no handler can change from those that need watching. */
final class Immutables {
  private static final Set<Class<?>> LEAVES =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          Duration.class);

  private static final ClassValue<List<Field>> REFERENCES =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Arrays.stream(type.getDeclaredFields())
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .filter(field -> !field.getType().isPrimitive())
              .toList();
        }
      };

  private Immutables() {}

  /**
   * Whether the value is made of nothing but records, constants and {@code List.of} and its kin.
   */
  static boolean isImmutable(@Nullable Object value) {
    if (value == null
        || value instanceof Enum
        || value instanceof Stamp
        || LEAVES.contains(value.getClass())) {
      return true;
    }
    if (value instanceof Record) {
      for (Field field : REFERENCES.get(value.getClass())) {
        if (!field.trySetAccessible() || !isImmutable(read(field, value))) {
          return false;
        }
      }
      return true;
    }
    if (!value.getClass().getName().startsWith("java.util.ImmutableCollections$")) {
      return false;
    }
    return value instanceof Map<?, ?> map
        ? areImmutable(map.keySet()) && areImmutable(map.values())
        : value instanceof Collection<?> items && areImmutable(items);
  }

  private static boolean areImmutable(Collection<?> items) {
    for (Object item : items) {
      if (!isImmutable(item)) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " was made accessible", e);
    }
  }
}
