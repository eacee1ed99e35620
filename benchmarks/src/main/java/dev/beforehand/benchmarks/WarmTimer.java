package dev.beforehand.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.LongSupplier;

/** Times work that is repeated in a warm JVM. */
final class WarmTimer {
  private WarmTimer() {}

  /**
   * Repeats the work, which says how many items it did, for twice these seconds and then measures
   * for these. Prints the wall and CPU seconds of {@code perUnit} items.
   */
  static void print(double seconds, double perUnit, LongSupplier work) {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    repeat(2 * seconds, work);
    long cpu = system.getProcessCpuTime();
    long wall = System.nanoTime();
    double units = repeat(seconds, work) / perUnit;
    System.out.println(
        (System.nanoTime() - wall) / 1e9 / units
            + " "
            + (system.getProcessCpuTime() - cpu) / 1e9 / units);
  }

  private static long repeat(double seconds, LongSupplier work) {
    long done = 0;
    for (long start = System.nanoTime(); System.nanoTime() - start < seconds * 1e9; ) {
      done += work.getAsLong();
    }
    return done;
  }
}
