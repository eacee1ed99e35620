package dev.beforehand.faults;

import java.util.List;

/**
 * Many short faults that are chosen while a simulated run goes on, at steps that no plan could
 * foresee. The scenario's seed decides them all.
 *
 * @param kinds those of {@link #KINDS} that were asked for
 * @param scaleNanos about how long a fault lasts: as long as one of the protocol's timeouts
 * @param steps after how many steps, at most, all these faults heal
 * @param endsLoad whether the clients then make only their last requests
 */
public record ReactiveFaults(List<FaultKind> kinds, long scaleNanos, int steps, boolean endsLoad) {
  /** The kinds of fault that can be chosen during a run. */
  public static final List<FaultKind> KINDS =
      List.of(
          FaultKind.DELAY,
          FaultKind.PAUSE,
          FaultKind.PARTITION,
          FaultKind.REORDER,
          FaultKind.LOSS,
          FaultKind.RESTART);
}
