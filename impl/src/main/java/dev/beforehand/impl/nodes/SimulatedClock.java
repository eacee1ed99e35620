package dev.beforehand.impl.nodes;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.LongSupplier;

/** A process's physical clock in the simulator. */
final class SimulatedClock extends Clock {
  private final LongSupplier nanos;
  private final ZoneId zone;

  SimulatedClock(LongSupplier nanos, ZoneId zone) {
    this.nanos = nanos;
    this.zone = zone;
  }

  @Override
  public Instant instant() {
    return Instant.EPOCH.plusNanos(nanos.getAsLong());
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  @Override
  public Clock withZone(ZoneId other) {
    return new SimulatedClock(nanos, other);
  }
}
