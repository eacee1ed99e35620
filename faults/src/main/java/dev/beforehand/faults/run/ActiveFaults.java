package dev.beforehand.faults.run;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.StampFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Looks up what a fault plan does to a given message or process at a given time. */
public final class ActiveFaults {
  /** Where physical clocks start, unless {@link PhysicalStart} has a reason for a later time. */
  public static final long EPOCH_NANOS = StampFields.USUAL_CLOCK_START_NANOS;

  private final Fault[] plan;
  private final List<Fault> drifts = new ArrayList<>();
  private final SplittableRandom random;
  private final Consumer<Fault> onFirstEffect;
  private final boolean[] tookEffect;

  // The kinds of the faults that are active, as bits, and the time for which that stays true.
  private int activeKinds;
  private long knownFrom;
  private long knownUntil;

  /**
   * Tells {@code onFirstEffect} when a delay, pause, partition or skew first makes a difference.
   */
  public ActiveFaults(List<Fault> plan, SplittableRandom random, Consumer<Fault> onFirstEffect) {
    this.plan = plan.toArray(Fault[]::new);
    this.random = random;
    this.onFirstEffect = onFirstEffect;
    this.tookEffect = new boolean[plan.size()];
    for (Fault fault : plan) {
      if (fault.bendsTimers()) {
        drifts.add(fault);
      }
    }
    drifts.sort(Comparator.comparingLong(Fault::startNanos));
  }

  /** How much longer a message takes that is sent now. */
  public long delay(int from, int to, long time) {
    long extra = 0;
    for (int i = 0; isActive(FaultKind.DELAY, time) && i < plan.length; i++) {
      if (affects(plan[i], FaultKind.DELAY, from, to, time)) {
        Fault fault = markEffective(i);
        extra += fault.untilEnd() ? fault.endNanos() - time : fault.amount();
      }
    }
    return extra;
  }

  /** If a fault of this kind affects a message that is sent now, a lag drawn for it; else -1. */
  public long lag(FaultKind kind, int from, int to, long time) {
    if (!isActive(kind, time)) {
      return -1;
    }
    for (Fault fault : plan) {
      if (affects(fault, kind, from, to, time)) {
        return new DurationRange(0, fault.amount()).draw(random);
      }
    }
    return -1;
  }

  /** Until when the process cannot take a step that is due now; {@code from} is a sender or -1. */
  public long blockedUntil(int from, int process, long time) {
    if (!isActive(FaultKind.PAUSE, time) && !isActive(FaultKind.PARTITION, time)) {
      return time;
    }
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

  /**
   * Now and then lets a pause or skew of the process that begins a nanosecond from now begin at
   * once.
   */
  public void hasten(int process, long time) {
    for (int i = 0; i < plan.length; i++) {
      Fault fault = plan[i];
      if ((fault.kind() == FaultKind.PAUSE || fault.kind() == FaultKind.SKEW)
          && fault.process() == process
          && fault.startNanos() == time + 1
          && random.nextInt(3) == 0) {
        plan[i] = fault.during(time, fault.durationNanos() + 1);
        knownUntil = knownFrom;
      }
    }
  }

  /** How far the process's physical clock is off. */
  public long skew(int process, long time) {
    long skew = 0;
    for (int i = 0; isActive(FaultKind.SKEW, time) && i < plan.length; i++) {
      Fault fault = plan[i];
      if (fault.kind() == FaultKind.SKEW && fault.process() == process && fault.isActiveAt(time)) {
        skew += markEffective(i).offsetAt(time);
      }
    }
    return skew;
  }

  /** When a timer runs out that is set now. It drifts with the process's clock, but never jumps. */
  public long timerDue(int process, long time, long delayNanos) {
    if (drifts.isEmpty()) {
      return time + delayNanos;
    }
    long now = time;
    long left = delayNanos;
    // Where drifts overlap, timers keep to the one that began first.
    for (Fault fault : drifts) {
      long from = Math.max(now, fault.startNanos());
      if (fault.process() != process || from >= fault.endNanos() || from - now >= left) {
        continue;
      }
      left -= from - now;
      double speed = 1 + fault.rate();
      long counted = (long) ((double) (fault.endNanos() - from) * speed);
      if (counted >= left) {
        return from + (long) ((double) left / speed);
      }
      left -= counted;
      now = fault.endNanos();
    }
    return now + left;
  }

  /**
   * Counts the drifts that bent a timer, which was set at {@code since} and now fires, as
   * effective.
   */
  public void timerDrifted(int process, long since, long time) {
    for (int i = 0; i < plan.length; i++) {
      Fault fault = plan[i];
      if (fault.bendsTimers()
          && fault.process() == process
          && fault.startNanos() < time
          && fault.endNanos() > since) {
        markEffective(i);
      }
    }
  }

  /**
   * Whether any fault of a kind is active. At most times none is, and the plan need not be read.
   */
  @SuppressWarnings("EnumOrdinal") // The ordinal is only a bit's place.
  private boolean isActive(FaultKind kind, long time) {
    if (time < knownFrom || time >= knownUntil) {
      activeKinds = 0;
      knownFrom = time;
      knownUntil = Long.MAX_VALUE;
      for (Fault fault : plan) {
        if (fault.isActiveAt(time)) {
          activeKinds |= 1 << fault.kind().ordinal();
        }
        if (fault.endNanos() > time) {
          knownUntil =
              Math.min(
                  knownUntil, fault.startNanos() > time ? fault.startNanos() : fault.endNanos());
        }
      }
    }
    return (activeKinds & (1 << kind.ordinal())) != 0;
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
