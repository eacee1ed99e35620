package dev.beforehand.faults.run;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells steps apart by the fields of their states and messages, so that a rare step stands out even
 * if its messages are of the usual classes.
 */
public final class RecordFields {
  private static final ClassValue<Field[]> FIELDS =
      new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> record) {
          // In the order of the components, which unlike that of the fields is the same in any JVM.
          return Arrays.stream(record.getRecordComponents())
              .flatMap(
                  component ->
                      Arrays.stream(record.getDeclaredFields())
                          .filter(field -> field.getName().equals(component.getName())))
              .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
              .toArray(Field[]::new);
        }
      };
  private static final ClassValue<Field[]> TAGS =
      new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> record) {
          return Arrays.stream(FIELDS.get(record))
              .filter(field -> field.getType().isEnum() || field.getType() == boolean.class)
              .toArray(Field[]::new);
        }
      };

  private static final int MAX_DEPTH = 3;

  private RecordFields() {}

  /** A number that is the same for steps that changed the same fields. Only records have fields. */
  public static int hashOfChanges(@Nullable Object before, @Nullable Object after) {
    return hash(before, after, MAX_DEPTH);
  }

  /**
   * A number that is the same for records whose enums and booleans agree, which tell their kind.
   */
  static int hashOfTags(Object message) {
    if (!(message instanceof Record)) {
      return 0;
    }
    int hash = 0;
    for (Field field : TAGS.get(message.getClass())) {
      Object tag = valueOf(field, message);
      // An enum's own hash code differs from one JVM to the next.
      hash =
          31 * hash
              + (tag instanceof Enum<?> constant
                  ? constant.name().hashCode()
                  : Objects.hashCode(tag));
    }
    return hash;
  }

  private static @Nullable Object valueOf(Field field, @Nullable Object record) {
    try {
      return field.get(record);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static int hash(@Nullable Object before, @Nullable Object after, int depth) {
    if (depth == 0 || !(before instanceof Record) || !before.getClass().isInstance(after)) {
      return Objects.equals(before, after) ? 0 : 1;
    }
    int hash = 0;
    for (Field field : FIELDS.get(before.getClass())) {
      hash = 31 * hash + hash(valueOf(field, before), valueOf(field, after), depth - 1);
    }
    return hash;
  }
}
