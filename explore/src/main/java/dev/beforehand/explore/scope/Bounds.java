package dev.beforehand.explore.scope;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Values for some of the bounds. In a scope, what has no value is unlimited. */
public record Bounds(Map<Bound, Long> values) {
  public static final Bounds NONE = new Bounds(Map.of());

  /** The value of a bound that has none. */
  public static final long UNLIMITED = Long.MAX_VALUE;

  public Bounds {
    values = Map.copyOf(values);
  }

  public boolean has(Bound bound) {
    return values.containsKey(bound);
  }

  public long get(Bound bound) {
    return values.getOrDefault(bound, UNLIMITED);
  }

  /** The value of a bound that counts something. */
  public int count(Bound bound) {
    return (int) Math.min(get(bound), Integer.MAX_VALUE);
  }

  public Bounds with(Bound bound, long value) {
    Map<Bound, Long> changed = new HashMap<>(values);
    changed.put(bound, value);
    changed.values().remove(UNLIMITED);
    return new Bounds(changed);
  }

  /** These bounds, with a value for one unless it has one already. */
  public Bounds withDefault(Bound bound, long value) {
    return has(bound) ? this : with(bound, value);
  }

  public Bounds without(Bound bound) {
    return with(bound, UNLIMITED);
  }

  /** Whether no bound is tighter here than in the other. */
  public boolean includes(Bounds other) {
    return Arrays.stream(Bound.values())
        .allMatch(
            bound ->
                bound == Bound.TICK
                    ? get(bound) <= other.get(bound)
                    : get(bound) >= other.get(bound));
  }
}
