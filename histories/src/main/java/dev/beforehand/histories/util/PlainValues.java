package dev.beforehand.histories.util;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beforehand.histories.Stamp;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns any value into the plain data of JSON, the same way in every JVM. */
public final class PlainValues {
  /** How deep lists and maps may nest in a record that is read. */
  public static final int MAX_NESTING = 200;

  private static final ObjectMapper JSON = new ObjectMapper();

  // What Object.toString puts after the name of a class, and the address in the name of a lambda.
  private static final Pattern IDENTITY =
      Pattern.compile(
          "(?<=[\\w$;])@\\p{XDigit}{4,8}(?![\\w.-]*\\w)|(?<=\\$\\$Lambda)[$\\d]*/0x\\p{XDigit}+");

  private static final ClassValue<Optional<List<Field>>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
          return Optional.of(
                  Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                      .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                      .filter(
                          field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                      .toList())
              .filter(fields -> fields.stream().allMatch(Field::trySetAccessible));
        }
      };

  private static final Set<Class<?>> WHOLE =
      Set.of(Integer.class, Short.class, Byte.class, AtomicInteger.class, AtomicLong.class);

  private PlainValues() {}

  /**
   * The value as null, booleans, numbers, strings, lists and maps with string keys. A whole number
   * becomes a {@code Long}. An object becomes a map of its fields. Sets and maps are sorted, since
   * their order can differ between JVMs. What an object holds of itself, directly or not, is shown
   * as {@code "..."}.
   */
  public static @Nullable Object plain(@Nullable Object value) {
    return plain(value, new ArrayList<>());
  }

  /** The value as compact JSON. */
  public static String json(@Nullable Object value) {
    try {
      return JSON.writeValueAsString(plain(value));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The value for people: a string as it is, anything else as compact JSON. */
  public static String text(@Nullable Object value) {
    if (value instanceof String string) {
      return string;
    }
    return value instanceof Long
        ? value.toString()
        : plain(value) instanceof String string ? string : json(value);
  }

  /** The object's {@code toString} without identity hash codes, which differ from run to run. */
  public static String printed(Object value) {
    return IDENTITY.matcher(value.toString()).replaceAll("");
  }

  @SuppressWarnings("ReferenceEquality") // A cycle is the same object again, not an equal one.
  private static @Nullable Object plain(@Nullable Object value, List<Object> path) {
    if (value == null || value instanceof String || value instanceof Boolean) {
      return value;
    }
    if (value instanceof Number number) {
      return WHOLE.contains(number.getClass()) ? number.longValue() : number;
    }
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    if (value instanceof Stamp.Scalar scalar) {
      return scalar.value();
    }
    if (value instanceof Stamp.Plain stamp) {
      return stamp.value();
    }
    for (Object outer : path) {
      if (outer == value) {
        return "...";
      }
    }
    path.add(value);
    Object plain = composite(value, path);
    path.remove(path.size() - 1);
    return plain;
  }

  private static @Nullable Object composite(Object value, List<Object> path) {
    if (value instanceof Stamp.Vector vector) {
      return vector.entries();
    }
    if (value instanceof Stamp.Hybrid hybrid) {
      return plain(hybrid.parts(), path);
    }
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return plain(bytes, path);
    }
    if (value instanceof Optional<?> optional) {
      return plain(optional.orElse(null), path);
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> entries = new TreeMap<>();
      map.forEach((key, entry) -> entries.put(text(plain(key, path)), plain(entry, path)));
      return entries;
    }
    List<@Nullable Object> items = new ArrayList<>();
    if (value instanceof Collection<?> collection) {
      collection.forEach(item -> items.add(plain(item, path)));
      if (value instanceof Set) {
        items.sort(Comparator.comparing(PlainValues::json));
      }
      return items;
    }
    if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        items.add(plain(Array.get(value, i), path));
      }
      return items;
    }
    return fields(value, path);
  }

  private static Object fields(Object value, List<Object> path) {
    Optional<List<Field>> readable = FIELDS.get(value.getClass());
    if (readable.isEmpty()) {
      // The JDK's own classes are closed to reflection; most of them print their content.
      return printed(value);
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Field field : readable.get()) {
      try {
        fields.put(field.getName(), plain(field.get(value), path));
      } catch (IllegalAccessException e) {
        throw new LinkageError(field + " was made accessible", e);
      }
    }
    return fields;
  }

  /** The values in nested maps that are neither maps nor null, under names such as {@code a.b}. */
  public static Map<String, Object> leaves(Map<?, ?> fields) {
    if (fields.isEmpty()) {
      return Map.of();
    }
    Map<String, Object> leaves = new LinkedHashMap<>();
    fields.forEach(
        (name, value) -> {
          if (value instanceof Map<?, ?> inner) {
            leaves(inner).forEach((path, leaf) -> leaves.put(name + "." + path, leaf));
          } else if (value != null) {
            leaves.put(String.valueOf(name), value);
          }
        });
    return leaves;
  }
}
