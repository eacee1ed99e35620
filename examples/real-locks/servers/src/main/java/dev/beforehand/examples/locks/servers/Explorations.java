package dev.beforehand.examples.locks.servers;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.harness.services.ServiceExperiment;
import dev.beforehand.harness.services.ServiceReport;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** What explorations must show. With {@code -Dlocks.thorough}, each is made in full, many times. */
public final class Explorations {
  public static final boolean THOROUGH = Boolean.getBoolean("locks.thorough");

  private Explorations() {}

  /** No cut breaks the service, in one search or, thoroughly, in ten. */
  public static void assertSound(ServiceExperiment<?, ?> service) {
    for (int search = 0; search < (THOROUGH ? 10 : 1); search++) {
      service.explore().assertHolds();
    }
  }

  /** One search in which no cut breaks the service, or no test at all unless it is thorough. */
  public static List<DynamicTest> soundIfThorough(ServiceExperiment<?, ?> service) {
    return ifThorough("every cut", () -> service.explore().assertHolds());
  }

  /** One test, or none at all unless it is thorough. */
  public static List<DynamicTest> ifThorough(String name, Executable test) {
    return THOROUGH ? List.of(DynamicTest.dynamicTest(name, test)) : List.of();
  }

  /** The cut violates the property. Thoroughly, three searches must each find one like it. */
  public static <R extends ServiceReport> R assertFinds(
      ServiceExperiment<?, R> service, String cut, String property) {
    Cut known = Cut.parse(cut);
    requireInEachSearch(
        service::explore,
        property,
        one -> one.cut().phase() == known.phase() && one.cut().damage() == known.damage());
    service.cut(known);
    return service.assertViolates(property);
  }

  /** The failover violates the property. Thoroughly, three searches must each find one like it. */
  public static <R extends ServiceReport> R assertFailoverBreaks(
      ServiceExperiment<?, R> service, String failover, String property) {
    Failover known = Failover.parse(failover);
    requireInEachSearch(
        service::exploreFailover,
        property,
        one -> one.failover().replication() == known.replication());
    service.failover(failover).runs(1);
    return service.assertViolates(property);
  }

  private static void requireInEachSearch(
      Supplier<? extends ServiceReport> search,
      String property,
      Predicate<ServiceReport.Case> alike) {
    for (int made = 0; made < (THOROUGH ? 3 : 0); made++) {
      ServiceReport report = search.get();
      assertTrue(
          report.cases().stream()
              .filter(one -> one.violations().containsKey(property))
              .anyMatch(alike),
          report::toString);
    }
  }
}
