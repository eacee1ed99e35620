package dev.beforehand.explore.store;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Gives each distinct value one object and a number, counted from 0. Thread-safe. */
public final class ConcurrentInterner<K, V> {
  private final Map<K, V> byKey = new ConcurrentHashMap<>();
  private final BiFunction<Integer, K, V> maker;
  private volatile Object[] byId = new Object[16];
  private int size;

  public ConcurrentInterner(BiFunction<Integer, K, V> maker) {
    this.maker = maker;
  }

  public V intern(K key) {
    V known = byKey.get(key);
    return known != null ? known : byKey.computeIfAbsent(key, this::add);
  }

  private synchronized V add(K key) {
    V value = maker.apply(size, key);
    Object[] values = size == byId.length ? Arrays.copyOf(byId, 2 * size) : byId;
    values[size++] = value;
    byId = values;
    return value;
  }

  @SuppressWarnings("unchecked") // Only add fills the array.
  public V get(int id) {
    return (V) byId[id];
  }

  public synchronized int size() {
    return size;
  }
}
