package dev.beforehand.explore.process;

import dev.beforehand.explore.store.MemoTable;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Request;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One state of one process, with the outcome of each input that it has been given so far. */
public final class LocalState extends MemoTable<LocalTransition> {
  /**
   * What tells one local state from another.
   *
   * @param lastStamp that of the last stamped event, which a restart may have made the clock forget
   * @param due the timers that were set to no length
   * @param orders the {@link ValueInspector#orders} of the protocol's state
   * @param busyUntil the true time after its last event, if the clock reads the time; else 0
   */
  public record LocalStateKey(
      ProcessState process,
      @Nullable Stamp lastStamp,
      Set<String> due,
      List<Object> orders,
      long busyUntil) {}

  private static final int[] NO_TIMERS = {};

  public final LocalStateKey key;
  public final Phase phase;

  /** How many calls the client may choose from. */
  public final int calls;

  final boolean withinBounds;
  final boolean immutable;

  /** The ids of the timers that are due at once. {@code laterTimers} has those of the others. */
  public final int[] dueTimers;

  public final int[] laterTimers;

  LocalState(LocalStateKey key, boolean withinBounds, ToIntFunction<String> timers) {

    this.key = key;
    this.phase = key.process().phase();
    this.calls = phase == Phase.DOWN ? 0 : key.process().client().next().size();
    this.withinBounds = withinBounds;
    this.immutable = ValueInspector.isImmutable(key.process().state());
    this.dueTimers = ids(key, true, timers);
    this.laterTimers = ids(key, false, timers);
  }

  /** The call that its client waits for, or else the one with which a holder will release. */
  public @Nullable Invocation currentCall() {
    Client client = key.process().client();
    Request open = client.open();
    return open != null ? open.invocation() : client.holds() ? client.next().get(0) : null;
  }

  /** Whether the timer with this id is set. */
  public boolean hasTimer(int id) {
    return contains(dueTimers, id) || contains(laterTimers, id);
  }

  private static boolean contains(int[] ids, int id) {
    for (int other : ids) {
      if (other == id) {
        return true;
      }
    }
    return false;
  }

  private static int[] ids(LocalStateKey key, boolean due, ToIntFunction<String> timers) {
    int[] ids = new int[key.process().timers().size()];
    int count = 0;
    for (String name : key.process().timers()) {
      if (key.due().contains(name) == due) {
        ids[count++] = timers.applyAsInt(name);
      }
    }
    return count == 0 ? NO_TIMERS : Arrays.copyOf(ids, count);
  }
}
