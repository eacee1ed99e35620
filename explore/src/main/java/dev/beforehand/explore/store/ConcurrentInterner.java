package dev.beforehand.explore.store;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Gives each distinct key an id, counted from 0, and one value made from it. Thread-safe. */
public final class ConcurrentInterner<K, V> {
  private final Map<K, Integer> ids = new ConcurrentHashMap<>();
  private final BiFunction<Integer, K, V> maker;
  private volatile Object[] byId = new Object[16];
  private int size;

  public ConcurrentInterner(BiFunction<Integer, K, V> maker) {
    this.maker = maker;
  }

  /** An interner whose values are its keys. */
  public static <K> ConcurrentInterner<K, K> ofKeys() {
    return new ConcurrentInterner<>((id, key) -> key);
  }

  /** The id of the key, which is added if it is new. */
  public int idOf(K key) {
    Integer known = ids.get(key);
    return known != null ? known : ids.computeIfAbsent(key, this::add);
  }

  public V intern(K key) {
    return get(idOf(key));
  }

  private synchronized int add(K key) {
    V value = maker.apply(size, key);
    Object[] values = size == byId.length ? Arrays.copyOf(byId, 2 * size) : byId;
    values[size] = value;
    byId = values;
    return size++;
  }

  @SuppressWarnings("unchecked") // Only add fills the array.
  public V get(int id) {
    return (V) byId[id];
  }

  public synchronized int size() {
    return size;
  }
}
