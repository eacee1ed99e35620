package dev.beforehand.histories.storage;

import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Numbers distinct values from 0, in the order in which they first come. */
public final class Interner<T> {
  private final Object2IntOpenHashMap<T> ids = new Object2IntOpenHashMap<>(8);
  private final List<T> values = new ArrayList<>();
  private final int limit;

  public Interner() {
    this(Integer.MAX_VALUE);
  }

  /**
   * Knows only the first {@code limit} values again, and gives any other a new number each time.
   */
  public Interner(int limit) {
    this.limit = limit;
    ids.defaultReturnValue(-1);
  }

  public int intern(T value) {
    int id = ids.getInt(value);
    if (id < 0) {
      id = values.size();
      if (id < limit) {
        ids.put(value, id);
      }
      values.add(value);
    }
    return id;
  }

  /** The id of the value, or -1 if it has none. */
  public int find(T value) {
    return ids.getInt(value);
  }

  public T get(int id) {
    return values.get(id);
  }

  public int size() {
    return values.size();
  }

  public List<T> values() {
    return Collections.unmodifiableList(values);
  }
}
