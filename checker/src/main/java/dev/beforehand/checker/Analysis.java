package dev.beforehand.checker;

import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.RealTimeOrder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A history with what properties derive from it. Each part is worked out once, when it is first
 * asked for, and may then throw {@link InputException}. Not thread-safe.
 */
public final class Analysis {
  private final History history;
  private final boolean timed;
  private @Nullable CausalGraph graph;
  private @Nullable List<Operation> operations;
  private @Nullable List<LockLog> locks;
  private Optional<RealTimeOrder> realTime = Optional.empty();
  private boolean realTimeKnown;
  private @Nullable String whyNoRealTime;

  public Analysis(History history) {
    this.history = history;
    this.timed =
        history.header().timed()
            || Boolean.TRUE.equals(history.options().timed())
            || !history.hasMessages();
  }

  /** An analysis that takes exclusion as timed, or as causal, whatever the header says. */
  public Analysis(History history, boolean timed) {
    this(history.with(CheckOptions.NONE.withTimed(timed)));
  }

  /** An analysis of the same history that takes this for its real-time order. */
  public Analysis inOrder(RealTimeOrder order) {
    Analysis other = new Analysis(history);
    other.graph = graph;
    other.operations = operations;
    other.locks = locks;
    other.realTime = Optional.of(order);
    other.realTimeKnown = true;
    return other;
  }

  /** Whether anything so far has asked for the real-time order. */
  public boolean usedRealTime() {
    return realTimeKnown;
  }

  public History history() {
    return history;
  }

  /** Whether holds are compared in real time, and not by happened-before. */
  public boolean isTimed() {
    return timed;
  }

  public CausalGraph graph() {
    if (graph == null) {
      graph = new CausalGraph(history);
    }
    return graph;
  }

  /** Each call with its completion, in the file order of the calls. */
  public List<Operation> operations() {
    if (operations == null) {
      operations = OperationPairer.operations(history);
    }
    return operations;
  }

  /** The requests and holds of each lock. */
  public List<LockLog> locks() {
    if (locks == null) {
      locks = LockLogReader.read(history, operations());
    }
    return locks;
  }

  public Optional<RealTimeOrder> realTime() {
    if (!realTimeKnown) {
      realTime = RealTimeOrder.of(history);
      realTimeKnown = true;
    }
    return realTime;
  }

  /** Why {@link #realTime} is empty and what to do about it, as a clause. */
  public String whyNoRealTime() {
    if (whyNoRealTime == null) {
      whyNoRealTime = RealTimeOrder.whyAbsent(history);
    }
    return whyNoRealTime;
  }

  /** Whether some lock was granted at least once. */
  public boolean hasGrant() {
    return locks().stream().anyMatch(lock -> !lock.holds().isEmpty());
  }

  /**
   * Whether any process may have done more before the other processes' last events. Not so where
   * the file is itself the real-time order, since what is left of it is then a true beginning.
   */
  public boolean mayLackEvents() {
    return history.ending().state() == Ending.State.CUT_SHORT
        && (history.hasMessages()
            || realTime()
                .map(time -> time.source() != RealTimeOrder.Source.FILE_ORDER)
                .orElse(true));
  }
}
