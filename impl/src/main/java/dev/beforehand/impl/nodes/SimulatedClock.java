package dev.beforehand.impl.nodes;

import dev.beforehand.impl.Context;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/** A process's physical clock in the simulator. */
final class SimulatedClock extends Clock {
  private final StepAccess access;
  private final ZoneId zone;

  SimulatedClock(StepAccess access, ZoneId zone) {
    this.access = access;
    this.zone = zone;
  }

  @Override
  public Instant instant() {
    return Instant.EPOCH.plusNanos(access.read(Context::now));
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  @Override
  public Clock withZone(ZoneId other) {
    return new SimulatedClock(access, other);
  }
}
