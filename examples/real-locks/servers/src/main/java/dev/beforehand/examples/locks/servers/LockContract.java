package dev.beforehand.examples.locks.servers;

import static dev.beforehand.examples.locks.servers.Explorations.THOROUGH;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.locks.LockReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What every lock must do. With {@code -Dlocks.thorough}, the run without faults is made 20 times,
 * each fault gets three runs of its own, and the lock is explored.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class LockContract {
  /** How many seeds a search may try. It stops at the first that finds what it seeks. */
  protected static final int SEEDS = 20;

  /** The lock on its servers, with a hook that restarts them. */
  protected abstract LockExperiment lock();

  /** Whether the servers remember a grant when they restart. */
  protected boolean isDurable() {
    return true;
  }

  /** The lock with a short lease, which keeps faults short, and time enough for a slow machine. */
  protected final LockExperiment quick() {
    return lock().lease(Duration.ofSeconds(1)).patience(Duration.ofMinutes(1)).grants(20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  final void holdsWithoutFaults(long seed) {
    LockReport report =
        lock()
            .lease(Duration.ofMinutes(1))
            .hold(Duration.ofMillis(1))
            .grants(1000)
            .seed(seed)
            .runs(1)
            .assertHolds();
    assertTrue(report.runs().get(0).contended() >= 1000, report.title());
  }

  @ParameterizedTest
  @MethodSource("faults")
  final void neverGrantsTwiceNorStaysStuck(String faults) {
    under(faults).run().assertHolds("single-grant", "progress");
  }

  @TestFactory
  final List<DynamicTest> survivesEveryCut() {
    return Explorations.soundIfThorough(lock());
  }

  final LockExperiment under(String faults) {
    return quick().faults(faults.split(",", -1)).runs(THOROUGH ? 3 : 1);
  }

  final LongStream seeds() {
    return LongStream.rangeClosed(1, THOROUGH ? 20 : 1);
  }

  final List<String> faults() {
    List<String> each =
        new ArrayList<>(List.of("delay", "partition", "loss", "reset", "pause", "crash"));
    if (isDurable()) {
      each.add("restart");
    }
    List<String> together = List.of(String.join(",", each));
    each.addAll(together);
    return THOROUGH ? each : together;
  }
}
