package dev.beforehand.faults.live;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.AppliedFault;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The faults of one run in real time. Each begins, enters the history once it has had an effect,
 * and heals, which corrects its record. So this also knows which failed calls a fault explains.
 * Safe for several threads.
 */
public final class FaultTracker {
  /** The record of a fault that lasted from one time of the run until another. */
  public interface Description {
    AppliedFault over(long since, long until);
  }

  private final LongSupplier clock;
  private final Function<AppliedFault, Consumer<AppliedFault>> history;
  private final List<InjectedFault> faults = new CopyOnWriteArrayList<>();

  /** The history takes a record, and returns a way to correct it. */
  public FaultTracker(LongSupplier clock, Function<AppliedFault, Consumer<AppliedFault>> history) {
    this.clock = clock;
    this.history = history;
  }

  /** Notes that a fault is about to be applied to a client, or to all if that is null. */
  public InjectedFault begin(
      FaultKind kind, @Nullable String client, long since, Description description) {
    InjectedFault fault = new InjectedFault(kind, client, since, description);
    faults.add(fault);
    return fault;
  }

  public Stream<InjectedFault> inForce() {
    return faults.stream().filter(fault -> !fault.isOver());
  }

  /** Records the faults that have just made a difference. */
  public void recordEffective() {
    faults.forEach(InjectedFault::recordIfEffective);
  }

  /**
   * Whether a fault has been in force since this {@link System#nanoTime}, on the client or, if that
   * is null, on anyone.
   */
  public boolean struck(@Nullable String client, long nanoTime) {
    return faults.stream()
        .filter(fault -> client == null || fault.client == null || client.equals(fault.client))
        .map(fault -> fault.endedAt)
        .anyMatch(ended -> ended == null || ended - nanoTime >= 0);
  }

  /** A fault that has begun. */
  public final class InjectedFault {
    public final FaultKind kind;
    private final @Nullable String client;
    private final long since;
    private final Description description;
    private final Queue<Runnable> undoSteps = new ConcurrentLinkedQueue<>();
    private BooleanSupplier hasEffect = () -> false;
    private long plannedNanos;
    private @Nullable Consumer<AppliedFault> record;
    private volatile @Nullable Long endedAt;

    private InjectedFault(
        FaultKind kind, @Nullable String client, long since, Description description) {
      this.kind = kind;
      this.client = client;
      this.since = since;
      this.description = description;
    }

    /** Records it now, for a system in which the harness cannot see its effect. */
    public InjectedFault record() {
      return recordWhen(() -> true, 0);
    }

    /** Records it once it has had an effect, with this length until the true one is known. */
    public synchronized InjectedFault recordWhen(BooleanSupplier effective, long nanos) {
      hasEffect = effective;
      plannedNanos = nanos;
      recordIfEffective();
      return this;
    }

    private synchronized void recordIfEffective() {
      if (record == null && !isOver() && hasEffect.getAsBoolean()) {
        record = history.apply(description.over(since, since + plannedNanos));
      }
    }

    /** Adds a step to its healing. */
    public InjectedFault onHeal(Runnable step) {
      undoSteps.add(step);
      return this;
    }

    /** Takes the steps that heal it and have not been taken, in order, and ends it. */
    public void heal() {
      for (Runnable step = undoSteps.poll(); step != null; step = undoSteps.poll()) {
        step.run();
      }
      end();
    }

    /** Ends its record now, because it has healed or the run is over. */
    public synchronized void end() {
      if (!isOver()) {
        endedAt = System.nanoTime();
        if (record != null) {
          record.accept(description.over(since, clock.getAsLong()));
        }
      }
    }

    public boolean isOver() {
      return endedAt != null;
    }
  }
}
