package dev.beforehand.explore.process;

import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.Step;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** What the steps that were computed so far have done. Thread-safe. */
public final class ProtocolActivity {
  /** The lengths above 0, in nanoseconds, of the timers that were set. */
  public final SortedSet<Long> timerLengths = new ConcurrentSkipListSet<>();

  /** The lengths above 0, in nanoseconds, of the leases that were granted. */
  public final SortedSet<Long> leaseLengths = new ConcurrentSkipListSet<>();

  public final Set<String> labelsSent = ConcurrentHashMap.newKeySet();
  public final Set<String> timersSet = ConcurrentHashMap.newKeySet();
  public final Set<String> timersFired = ConcurrentHashMap.newKeySet();

  private volatile boolean readsTime;
  private volatile boolean readsStamps;

  /** Whether a handler has read the physical time. */
  public boolean readsTime() {
    return readsTime;
  }

  /** Whether a step with real stamps has failed, or differed from the same step without them. */
  public boolean readsStamps() {
    return readsStamps;
  }

  void noteStampRead() {
    readsStamps = true;
  }

  void add(Step step) {
    if (step.readTime()) {
      readsTime = true;
    }
    step.effects().forEach(this::add);
  }

  private void add(Effect effect) {
    if (effect instanceof Effect.Send send) {
      labelsSent.add(MessageLabels.label(send.message()));
    } else if (effect instanceof Effect.SetTimer timer) {
      timersSet.add(timer.name());
      addLength(timerLengths, timer.delayNanos());
    } else if (effect instanceof Effect.Local local && local.timer() != null) {
      timersFired.add(local.timer());
    } else if (effect instanceof Effect.Ok ok && ok.leaseNanos() != null) {
      addLength(leaseLengths, ok.leaseNanos());
    }
  }

  private static void addLength(Set<Long> lengths, long nanos) {
    if (nanos > 0) {
      lengths.add(nanos);
    }
  }
}
