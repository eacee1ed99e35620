package dev.beforehand.impl.nodes;

import dev.beforehand.impl.step.ContextMisuseException;
import dev.beforehand.impl.step.WriteLog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The disk of one process: values by key, which outlive its crashes. A write is durable at once, so
 * a node keeps what it has not yet flushed in its own fields.
 */
public final class Store {
  private final Map<String, SharedValue> values = new TreeMap<>();

  private WriteLog log = (key, undo) -> {};

  /**
   * For Beforehand's own packages.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  public Store() {}

  /** Tells this log of all further writes. */
  void logTo(WriteLog writes) {
    log = writes;
  }

  /** Stores this very object, which must not change while it is stored. */
  public void put(String key, Object value) {
    write(key, SharedValue.of(value));
  }

  /** The value under this key, if there is one. */
  public <T> Optional<T> get(String key, Class<T> type) {
    return Optional.ofNullable(values.get(key)).map(stored -> type.cast(stored.value()));
  }

  public void remove(String key) {
    write(key, null);
  }

  private void write(String key, @Nullable SharedValue value) {
    SharedValue before = values.get(key);
    log.wrote(key, () -> values.compute(key, (same, after) -> before));
    values.compute(key, (same, old) -> value);
  }

  /** The keys, sorted. */
  public List<String> keys() {
    return List.copyOf(values.keySet());
  }

  /** A value that changed in place would survive a crash without having been written. */
  void requireUnchanged() {
    values.forEach(
        (key, stored) -> {
          if (stored.hasChanged()) {
            throw new ContextMisuseException(
                "found that the value of \"%s\" had changed after it was stored; store a copy"
                    .formatted(key));
          }
        });
  }
}
