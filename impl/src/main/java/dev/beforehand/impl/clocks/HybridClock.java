package dev.beforehand.impl.clocks;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;

/**
 * The hybrid logical clock of Kulkarni and others (2014): the largest physical time seen, and a
 * counter that orders the events at that time. It meets the clock condition under any skew, and is
 * never further ahead of physical time than the fastest clock has been.
 */
public final class HybridClock implements Clock {
  @Override
  public Stamp initial() {
    return new Stamp.Hybrid(0, 0);
  }

  @Override
  public Stamp tick(Stamp last, String process, long now) {
    Stamp.Hybrid seen = (Stamp.Hybrid) last;
    return now > seen.part(0)
        ? new Stamp.Hybrid(now, 0)
        : new Stamp.Hybrid(seen.part(0), Math.incrementExact(seen.part(1)));
  }

  @Override
  public Stamp receive(Stamp last, Stamp carried, String process, long now) {
    return tick(last.isBefore(carried) ? carried : last, process, now);
  }
}
