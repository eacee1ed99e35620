package dev.beforehand.impl.clocks;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;

/**
 * Lamport's logical clock (1978): one counter, which rises at each event and, at a receipt, past
 * the stamp that the message carried.
 */
public final class LamportClock implements Clock {
  @Override
  public Stamp initial() {
    return new Stamp.Scalar(0);
  }

  @Override
  public Stamp tick(Stamp last, String process, long now) {
    return new Stamp.Scalar(Math.incrementExact(count(last)));
  }

  @Override
  public Stamp receive(Stamp last, Stamp carried, String process, long now) {
    return new Stamp.Scalar(Math.incrementExact(Math.max(count(last), count(carried))));
  }

  private static long count(Stamp stamp) {
    return ((Stamp.Scalar) stamp).value();
  }
}
