package dev.beforehand.histories;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How many permits the locks of a history have: one number for all, or one for each key. */
public final class Permits {
  /** No lock has permits. */
  public static final Permits NONE = new Permits(0, Map.of());

  /** The field of a header, and of its {@code check}. */
  static final String FIELD = "permits";

  private final int ofAll;
  private final Map<String, Integer> byKey;

  private Permits(int ofAll, Map<String, Integer> byKey) {
    this.ofAll = ofAll;
    this.byKey = new TreeMap<>(byKey);
  }

  /** Every lock has this many. */
  public static Permits of(int count) {
    return new Permits(positive(count), Map.of());
  }

  /** The locks of these keys have this many, and the others none. */
  public static Permits of(Map<String, Integer> byKey) {
    byKey.values().forEach(Permits::positive);
    return new Permits(0, byKey);
  }

  /** The permits of the lock of this key, or 0 if none are given. */
  public int ofLock(@Nullable String key) {
    return key == null ? ofAll : byKey.getOrDefault(key, ofAll);
  }

  boolean isEmpty() {
    return ofAll == 0 && byKey.isEmpty();
  }

  /** The permits that a field gives, if it is a positive integer or an object of those. */
  static Optional<Permits> read(@Nullable Object field) {
    if (!(field instanceof Map<?, ?> counts)) {
      return count(field).map(Permits::of);
    }
    Map<String, Integer> byKey = new TreeMap<>();
    counts.forEach((key, value) -> count(value).ifPresent(n -> byKey.put(String.valueOf(key), n)));
    return byKey.size() == counts.size() ? Optional.of(of(byKey)) : Optional.empty();
  }

  /** What {@link #read} takes. */
  Object field() {
    return ofAll > 0 ? ofAll : byKey;
  }

  /**
   * The permits of a run of which two logs give these and the others.
   *
   * @throws InputException if they disagree
   */
  Permits merge(Permits others) {
    Map<String, Integer> all = new TreeMap<>(others.byKey);
    all.putAll(byKey);
    Permits merged = new Permits(ofAll > 0 ? ofAll : others.ofAll, all);
    if (!merged.agreesWith(this) || !merged.agreesWith(others)) {
      throw new InputException("the headers of one run give different \"permits\"");
    }
    return merged;
  }

  private boolean agreesWith(Permits part) {
    return (part.ofAll == 0 || part.ofAll == ofAll)
        && part.byKey.entrySet().stream()
            .allMatch(lock -> lock.getValue() == (ofAll > 0 ? ofAll : ofLock(lock.getKey())));
  }

  private static Optional<Integer> count(@Nullable Object value) {
    return value instanceof Number number
            && number.intValue() > 0
            && number.doubleValue() == number.intValue()
        ? Optional.of(number.intValue())
        : Optional.empty();
  }

  private static int positive(int count) {
    if (count < 1) {
      throw new InputException("a lock needs at least 1 permit, not " + count);
    }
    return count;
  }
}
