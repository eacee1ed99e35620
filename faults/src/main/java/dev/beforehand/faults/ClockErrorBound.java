package dev.beforehand.faults;

import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The most that skew may put any clock off from the true time. It also holds for a reading plus the
 * time that the process's timers have counted since.
 */
public record ClockErrorBound(long nanos) {
  /** The bound of a protocol, or null if it has none. */
  public static @Nullable ClockErrorBound of(Traits traits) {
    return traits.maxClockError().map(error -> new ClockErrorBound(error.toNanos())).orElse(null);
  }

  /** The plan with skews that often go right up to the bound, and never past it. */
  public List<Fault> reach(List<Fault> plan, int nodes, SplittableRandom random) {
    List<Fault> others = new ArrayList<>(plan);
    others.removeIf(fault -> fault.kind() == FaultKind.SKEW);
    if (others.size() < plan.size() && random.nextBoolean()) {
      // Two clocks differ most when each is off all the time, one ahead and one behind.
      long end = plan.stream().mapToLong(Fault::endNanos).max().orElseThrow();
      for (int process = 0; process < nodes; process++) {
        others.add(
            Fault.skew(
                Duration.ZERO, Duration.ofNanos(end), process, Duration.ofNanos(error(random)), 0));
      }
      return others;
    }
    return limit(
        plan.stream()
            .map(
                fault ->
                    fault.kind() != FaultKind.SKEW
                        ? fault
                        : fault.rate() == 0 || random.nextBoolean()
                            ? fault.withStrength(error(random), 0)
                            : fault.withStrength(0, fault.rate()))
            .toList());
  }

  private long error(SplittableRandom random) {
    long size = random.nextInt(3) > 0 ? nanos : new DurationRange(0, nanos).draw(random);
    return random.nextBoolean() ? size : -size;
  }

  /** The plan with each skew cut down to the bound, and without those that could add to another. */
  public List<Fault> limit(List<Fault> plan) {
    List<Fault> kept = new ArrayList<>();
    for (Fault fault : plan) {
      if (fault.kind() != FaultKind.SKEW) {
        kept.add(fault);
      } else if (kept.stream().noneMatch(other -> addUp(fault, other))) {
        kept.add(cutDown(fault));
      }
    }
    return kept;
  }

  private static boolean addUp(Fault skew, Fault other) {
    return other.kind() == FaultKind.SKEW
        && other.process() == skew.process()
        && (skew.bendsTimers()
            || other.bendsTimers()
            || (skew.startNanos() < other.endNanos() && other.startNanos() < skew.endNanos()));
  }

  private Fault cutDown(Fault skew) {
    if (skew.rate() == 0) {
      return skew.withStrength(Math.max(-nanos, Math.min(nanos, skew.amount())), 0);
    }
    long untilBound = (long) ((double) nanos / Math.abs(skew.rate()));
    return skew.withStrength(0, skew.rate())
        .during(skew.startNanos(), Math.min(skew.durationNanos(), untilBound));
  }
}
