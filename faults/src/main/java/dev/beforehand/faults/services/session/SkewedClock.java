package dev.beforehand.faults.services.session;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/** A client's wall clock: this machine's, plus the offsets that faults put on it. */
public final class SkewedClock implements InstantSource {
  private final List<LongSupplier> offsets = new CopyOnWriteArrayList<>();

  /** Adds an offset in nanoseconds, which is asked for at each reading. Returns what removes it. */
  public Runnable skew(LongSupplier offset) {
    offsets.add(offset);
    return () -> offsets.remove(offset);
  }

  @Override
  public Instant instant() {
    return Instant.now().plusNanos(offsets.stream().mapToLong(LongSupplier::getAsLong).sum());
  }
}
