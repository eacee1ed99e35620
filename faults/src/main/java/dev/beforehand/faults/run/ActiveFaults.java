package dev.beforehand.faults.run;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.util.Durations;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Looks up what a fault plan does to a given message or process at a given time. */
public final class ActiveFaults {
  /** Physical clocks start here, so that one that is set back stays above 0. */
  public static final long EPOCH_NANOS = 10 * Durations.SECOND;

  private final Fault[] plan;
  private final SplittableRandom random;
  private final Consumer<Fault> onFirstEffect;
  private final boolean[] tookEffect;

  /**
   * Tells {@code onFirstEffect} when a delay, pause, partition or skew first makes a difference.
   */
  public ActiveFaults(List<Fault> plan, SplittableRandom random, Consumer<Fault> onFirstEffect) {
    this.plan = plan.toArray(Fault[]::new);
    this.random = random;
    this.onFirstEffect = onFirstEffect;
    this.tookEffect = new boolean[plan.size()];
  }

  /** How much longer a message takes that is sent now. */
  public long delay(int from, int to, long time) {
    long extra = 0;
    for (int i = 0; i < plan.length; i++) {
      if (affects(plan[i], FaultKind.DELAY, from, to, time)) {
        extra += markEffective(i).amount();
      }
    }
    return extra;
  }

  /** If a fault of this kind affects a message that is sent now, a lag drawn for it; else -1. */
  public long lag(FaultKind kind, int from, int to, long time) {
    for (Fault fault : plan) {
      if (affects(fault, kind, from, to, time)) {
        return new DurationRange(0, fault.amount()).draw(random);
      }
    }
    return -1;
  }

  /** Until when the process cannot take a step that is due now; {@code from} is a sender or -1. */
  public long blockedUntil(int from, int process, long time) {
    for (int i = 0; i < plan.length; i++) {
      Fault fault = plan[i];
      boolean blocks =
          fault.kind() == FaultKind.PAUSE
              ? fault.process() == process
              : fault.kind() == FaultKind.PARTITION && from >= 0 && fault.covers(from, process);
      if (blocks && fault.isActiveAt(time)) {
        return markEffective(i).endNanos();
      }
    }
    return time;
  }

  /** How far the process's physical clock is off. */
  public long skew(int process, long time) {
    long skew = 0;
    for (int i = 0; i < plan.length; i++) {
      Fault fault = plan[i];
      if (fault.kind() == FaultKind.SKEW && fault.process() == process && fault.isActiveAt(time)) {
        skew += markEffective(i).offsetAt(time);
      }
    }
    return skew;
  }

  private boolean affects(Fault fault, FaultKind kind, int from, int to, long time) {
    return fault.kind() == kind
        && fault.isActiveAt(time)
        && fault.covers(from, to)
        && random.nextDouble() < fault.rate();
  }

  private Fault markEffective(int index) {
    if (!tookEffect[index]) {
      tookEffect[index] = true;
      onFirstEffect.accept(plan[index]);
    }
    return plan[index];
  }
}
