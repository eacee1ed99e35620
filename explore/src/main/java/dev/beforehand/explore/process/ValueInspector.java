package dev.beforehand.explore.process;

import dev.beforehand.histories.Stamp;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out by reflection what {@code equals} does not tell about a user's state or message:
 * whether it is immutable, and in which order its sets and maps iterate.
 */
final class ValueInspector {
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

  private ValueInspector() {}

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

  /**
   * The keys of the value's sets and maps, in order. Two sets are equal whatever their order, yet a
   * handler sees it, and even in a hash table it depends on what was added first.
   */
  static List<Object> orders(Object value) {
    List<Object> orders = new ArrayList<>(0);
    addOrders(value, orders);
    return orders;
  }

  private static void addOrders(@Nullable Object value, List<Object> orders) {
    if (value instanceof Record) {
      for (Field field : REFERENCES.get(value.getClass())) {
        if (field.trySetAccessible()) {
          addOrders(read(field, value), orders);
        }
      }
    } else if (value instanceof Map<?, ?> map) {
      addOrders(map.keySet(), orders);
      addOrders(map.values(), orders);
    } else if (value instanceof Collection<?> items) {
      if (items instanceof Set && items.size() > 1) {
        orders.add(new ArrayList<>(items));
      }
      items.forEach(item -> addOrders(item, orders));
    } else if (value instanceof Optional<?> optional) {
      addOrders(optional.orElse(null), orders);
    }
  }

  private static boolean areImmutable(Collection<?> items) {
    return items.stream().allMatch(ValueInspector::isImmutable);
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " was made accessible", e);
    }
  }
}
