package dev.beforehand.harness.clocks;

import static dev.beforehand.histories.util.Durations.MILLISECOND;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;

/** Hybrid clocks of milliseconds and a counter, with flaws that real ones have had. */
public final class HybridClocks {
  private HybridClocks() {}

  /** A full counter carries into the milliseconds. */
  public static class Right implements Clock {
    @Override
    public Stamp initial() {
      return new Stamp.Scalar(0);
    }

    @Override
    public Stamp tick(Stamp last, String process, long now) {
      return new Stamp.Scalar(next(value(last), (now / MILLISECOND) << bits()));
    }

    @Override
    public Stamp receive(Stamp last, Stamp carried, String process, long now) {
      return tick(
          new Stamp.Scalar(Math.max(value(last), decoded(value(carried), now))), process, now);
    }

    int bits() {
      return 12;
    }

    long next(long last, long physical) {
      return Math.max(last + 1, physical);
    }

    long decoded(long carried, long now) {
      return carried;
    }

    static long value(Stamp stamp) {
      return ((Stamp.Scalar) stamp).value();
    }
  }

  public static class CounterWraps extends Right {
    @Override
    long next(long last, long physical) {
      long mask = (1L << bits()) - 1;
      return physical > last ? physical : (last & ~mask) | ((last + 1) & mask);
    }
  }

  public static class WideCounterWraps extends CounterWraps {
    @Override
    int bits() {
      return 18;
    }
  }

  /** Trusts the physical clock again once that is over 10 s behind. */
  public static class GivesUp extends Right {
    @Override
    long next(long last, long physical) {
      return last - physical > 10_000L << bits() ? physical : super.next(last, physical);
    }
  }

  /** Stamps pass through a double, which is exact in 1970 and not today. */
  public static class ViaDouble extends Right {
    @Override
    int bits() {
      return 16;
    }

    @Override
    long decoded(long carried, long now) {
      return (long) (double) carried;
    }
  }

  public static class MergesAnHourAhead extends Right {
    @Override
    long decoded(long carried, long now) {
      return carried + (3_600_000L << bits());
    }
  }

  public static class RestartForgetsCounter extends Right {
    @Override
    public Stamp restart(Stamp stored, long now) {
      return new Stamp.Scalar(value(stored) >> bits() << bits());
    }
  }

  /** No flaw: it refuses a stamp that is over a second ahead. */
  public static class RefusesFarAhead extends Right {
    @Override
    long decoded(long carried, long now) {
      if ((carried >> bits()) - now / MILLISECOND > 1000) {
        throw new IllegalArgumentException("too far ahead");
      }
      return carried;
    }
  }

  public static class RefusesMessages extends Right {
    @Override
    long decoded(long carried, long now) {
      throw new IllegalArgumentException("no messages");
    }
  }
}
