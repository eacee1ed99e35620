package dev.beforehand.histories.storage;

import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Numbers distinct values from 0, in the order in which they first come. */
public final class Interner<T> {
  private final Object2IntOpenHashMap<T> ids = new Object2IntOpenHashMap<>(8);
  private final List<T> values = new ArrayList<>();

  public Interner() {
    ids.defaultReturnValue(-1);
  }

  public int intern(T value) {
    int id = ids.getInt(value);
    if (id < 0) {
      id = values.size();
      ids.put(value, id);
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
