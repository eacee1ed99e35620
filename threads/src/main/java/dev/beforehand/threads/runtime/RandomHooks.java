package dev.beforehand.threads.runtime;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The JDK's random numbers, which follow from the seed in a simulation. */
public final class RandomHooks {
  private RandomHooks() {}

  /** Follows the choice of a seed for {@code new Random()}. */
  public static long seed(long real) {
    SimulatedThread self = Carrier.current();
    return self == null || Carrier.isInStaticInitialiser() ? real : self.program.random.nextLong();
  }

  /** Likewise for the generators that take their seeds from a static counter. */
  public static Object seedSource(Object real) {
    return ThreadHooks.isSimulated() ? new AtomicLong(seed(0)) : real;
  }

  /** Returns whether it has filled the bytes, in place of a {@code SecureRandom}. */
  public static boolean nextBytes(byte[] bytes) {
    SimulatedThread self = Carrier.current();
    if (self != null) {
      self.program.random.nextBytes(bytes);
    }
    return self != null;
  }

  public static byte @Nullable [] generateSeed(int length) {
    byte[] bytes = new byte[Math.max(0, length)];
    return nextBytes(bytes) ? bytes : null;
  }

  public static double random() {
    SimulatedThread self = Carrier.current();
    return self == null ? Math.random() : self.program.random.nextDouble();
  }

  public static void shuffle(List<?> list) {
    Collections.shuffle(list, new Random());
  }

  /** With the next, decides the order in which {@code Set.of} and {@code Map.of} iterate. */
  public static long salt(long real) {
    SimulatedThread self = Carrier.current();
    return self == null ? real : Integer.toUnsignedLong(self.program.salt);
  }

  public static boolean isReversed(boolean real) {
    SimulatedThread self = Carrier.current();
    return self == null ? real : self.program.salt % 2 == 0;
  }
}
