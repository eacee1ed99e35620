package dev.beforehand.examples.locks.servers;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.locks.LockReport;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;

/** What explorations must show. With {@code -Dlocks.thorough}, each is made in full, many times. */
public final class Explorations {
  static final boolean THOROUGH = Boolean.getBoolean("locks.thorough");

  private Explorations() {}

  /** No cut breaks the lock, in one search or, thoroughly, in ten. */
  public static void assertSound(LockExperiment lock) {
    for (int search = 0; search < (THOROUGH ? 10 : 1); search++) {
      lock.explore().assertHolds();
    }
  }

  /** One search in which no cut breaks the lock, or no test at all unless it is thorough. */
  public static List<DynamicTest> soundIfThorough(LockExperiment lock) {
    return THOROUGH
        ? List.of(DynamicTest.dynamicTest("every cut", () -> lock.explore().assertHolds()))
        : List.of();
  }

  /** The cut violates the property. Thoroughly, three searches must each find one like it. */
  public static LockReport assertFinds(LockExperiment lock, String cut, String property) {
    Cut known = Cut.parse(cut);
    for (int search = 0; search < (THOROUGH ? 3 : 0); search++) {
      LockReport report = lock.explore();
      assertTrue(
          report.cases().stream()
              .filter(one -> one.violations().containsKey(property))
              .anyMatch(
                  one ->
                      one.cut().phase() == known.phase() && one.cut().damage() == known.damage()),
          report::toString);
    }
    return lock.cut(known).assertViolates(property);
  }
}
