package dev.beforehand.faults.fit;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells steps apart by which fields of the state they changed, so that a step which touches a field
 * that seldom changes stands out, even if its messages are the usual ones.
 */
final class ChangedFields {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> record) {
          // In the order of the components, which unlike that of the fields is the same in any JVM.
          return Arrays.stream(record.getRecordComponents())
              .flatMap(
                  component ->
                      Arrays.stream(record.getDeclaredFields())
                          .filter(field -> field.getName().equals(component.getName())))
              .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
              .toList();
        }
      };
  private static final int MAX_DEPTH = 3;

  private ChangedFields() {}

  /** A number that is the same for steps that changed the same fields. Only records have fields. */
  static int hash(@Nullable Object before, @Nullable Object after) {
    return hash(before, after, MAX_DEPTH);
  }

  private static int hash(@Nullable Object before, @Nullable Object after, int depth) {
    if (depth == 0 || !(before instanceof Record) || !before.getClass().isInstance(after)) {
      return Objects.equals(before, after) ? 0 : 1;
    }
    int hash = 0;
    try {
      for (Field field : FIELDS.get(before.getClass())) {
        hash = 31 * hash + hash(field.get(before), field.get(after), depth - 1);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return hash;
  }
}
