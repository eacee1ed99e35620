package dev.beforehand.histories.logs;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Picks the values at some paths out of records, in one pass over each. The path {@code a.b} is a
 * field of that name, or {@code b} in the object {@code a}, in any letter case. Not thread-safe.
 */
final class FieldPaths {
  private static final int MAX_REMEMBERED = 10_000;

  /** One name in a record, under the names of the objects around it. */
  private final class Step {
    final String prefix;
    final int place;
    final boolean leadsOn;
    final Map<Object, Step> next = new HashMap<>();

    Step(String prefix, int place) {
      this.prefix = prefix;
      this.place = place;
      this.leadsOn = paths.stream().anyMatch(path -> path.startsWith(prefix));
    }

    Step to(Object name) {
      Step step = next.get(name);
      if (step == null) {
        String path = prefix + name.toString().toLowerCase(Locale.ROOT);
        step = new Step(path + ".", paths.indexOf(path));
        if (next.size() < MAX_REMEMBERED) {
          next.put(name, step);
        }
      }
      return step;
    }
  }

  private final List<String> paths;
  private final Step start;

  /** The paths must be distinct and in lower case. */
  FieldPaths(List<String> paths) {
    this.paths = paths;
    this.start = new Step("", -1);
  }

  /** Moves the value at each path from the record to that path's place in the array. */
  void take(Map<?, ?> record, @Nullable Object[] values) {
    take(record, start, values);
  }

  private static void take(Map<?, ?> object, Step from, @Nullable Object[] values) {
    for (Iterator<? extends Map.Entry<?, ?>> all = object.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<?, ?> field = all.next();
      Step step = from.to(field.getKey());
      Object value = field.getValue();
      boolean emptied = false;
      if (step.leadsOn && value instanceof Map<?, ?> inner) {
        take(inner, step, values);
        emptied = inner.isEmpty();
      }
      if (emptied) {
        all.remove();
      } else if (step.place >= 0 && values[step.place] == null) {
        values[step.place] = value;
        all.remove();
      }
    }
  }
}
