package dev.beforehand.impl.clocks;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;

/** Physical time alone. Skew breaks the clock condition, which is why logical clocks exist. */
public final class WallClock implements Clock {
  @Override
  public Stamp initial() {
    return new Stamp.Scalar(0);
  }

  @Override
  public Stamp tick(Stamp last, String process, long now) {
    return new Stamp.Scalar(now);
  }

  @Override
  public Stamp receive(Stamp last, Stamp carried, String process, long now) {
    return new Stamp.Scalar(now);
  }

  @Override
  public boolean toleratesSkew() {
    return false;
  }
}
