package dev.beforehand.impl.nodes;

import dev.beforehand.impl.step.ContextMisuseException;
import dev.beforehand.impl.step.WriteLog;
import dev.beforehand.threads.disk.SimulatedDisk;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The disk of one process: values by key, which outlive its crashes. A write is durable at once, so
 * a node keeps what it has not yet flushed in its own fields.
 */
public final class Store {
  private final Map<String, SharedValue> values = new TreeMap<>();

  private final Map<String, Object> kept = new HashMap<>();
  private WriteLog log = (words, undo) -> {};
  private InstantSource clock = InstantSource.fixed(Instant.EPOCH);
  private @Nullable SimulatedDisk disk;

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
    noteWrite(
        "wrote \"" + key + "\" to its store", () -> values.compute(key, (same, after) -> before));
    values.compute(key, (same, old) -> value);
  }

  /** Changes to a kept object cannot be taken back, so then no other write may be either. */
  private void noteWrite(String words, Runnable undo) {
    if (kept.isEmpty()) {
      log.wrote(words, undo);
    }
  }

  /**
   * A mutable object that survives crashes as it is, such as a library's log in memory. It is made
   * the first time that its key is asked for in a run. Each change to it is durable at once.
   */
  @SuppressWarnings("unchecked") // One key has one use.
  public <T> T keep(String key, Supplier<T> first) {
    if (!kept.containsKey(key)) {
      kept.put(key, first.get());
    }
    return (T) kept.get(key);
  }

  Path disk() {
    if (disk == null) {
      disk = new SimulatedDisk(() -> clock.instant(), this::noteWrite);
    }
    return disk.folder();
  }

  void powerOff() {
    // Dying threads may still close files.
    clock = InstantSource.fixed(Instant.EPOCH);
    if (disk != null) {
      disk.powerOff();
    }
  }

  /** Makes the store ready for a start of its process. The seed picks what a crash has lost. */
  void recover(InstantSource time, long seed, Consumer<String> losses) {
    clock = time;
    if (disk != null) {
      disk.recover(new SplittableRandom(seed), losses);
    }
  }

  /** The keys of the values, sorted. */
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
