package dev.beforehand.histories.logs;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One record of a mapped log: its value at each path of the mapping, and its other fields. */
public final class LogRecord {
  /**
   * A name in the records, under those of the objects around it. The path {@code a.b} is a field of
   * that name, or {@code b} in the object {@code a}, in any letter case. Not thread-safe.
   */
  public static final class FieldPath {
    private static final int MAX_REMEMBERED = 10_000;

    private final List<String> mapped;
    private final String prefix;
    private final int place;
    private final boolean leadsOn;
    private final Map<String, FieldPath> next = new HashMap<>();

    /** The mapped paths must be in lower case. A whole record has the prefix "" and no place. */
    FieldPath(List<String> mapped, String prefix, int place) {
      this.mapped = mapped;
      this.prefix = prefix;
      this.place = place;
      this.leadsOn = mapped.stream().anyMatch(path -> path.startsWith(prefix));
    }

    /** The path of a field in the object at this one. */
    public FieldPath to(String name) {
      FieldPath known = next.get(name);
      if (known == null) {
        String path = prefix + name.toLowerCase(Locale.ROOT);
        known = new FieldPath(mapped, path + ".", mapped.indexOf(path));
        if (next.size() < MAX_REMEMBERED) {
          next.put(name, known);
        }
      }
      return known;
    }

    /** Whether the mapping reads something in an object at this path. */
    public boolean leadsOn() {
      return leadsOn;
    }
  }

  final @Nullable Object[] values;
  Map<String, @Nullable Object> others = Map.of();

  LogRecord(int paths) {
    values = new Object[paths];
  }

  /** Takes the value if the mapping reads this path, and tells whether it did. */
  public boolean take(FieldPath path, @Nullable Object value) {
    boolean wanted = path.place >= 0 && values[path.place] == null;
    if (wanted) {
      values[path.place] = value;
    }
    return wanted;
  }

  /** Keeps a field that the mapping does not read. */
  public void keep(String name, @Nullable Object value) {
    others = others.isEmpty() ? new LinkedHashMap<>(4) : others;
    others.put(name, value);
  }

  /** A field that the mapping does not read, if the record has it. */
  public @Nullable Object other(String name) {
    return others.get(name);
  }
}
