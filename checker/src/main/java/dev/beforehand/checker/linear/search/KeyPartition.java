package dev.beforehand.checker.linear.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.CompiledModel;
import dev.beforehand.checker.linear.models.CompiledModel.ActionKind;
import dev.beforehand.checker.linear.models.MutexModel;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operations on one key, and how far the check of them has come. Not thread-safe. */
final class KeyPartition<S, A> {
  final Model<S, A> model;
  private final @Nullable String key;

  /** The distinct actions, by number. */
  private final List<A> actions = new ArrayList<>();

  /** The updates that failed, which only an explanation needs. */
  final List<Operation> failed = new ArrayList<>();

  private final Map<A, Integer> numbers = new HashMap<>();
  private final List<Operation> operations = new ArrayList<>();
  private final IntArrayList actionNumbers = new IntArrayList();
  private @Nullable IndexedOperations indexed;
  private @Nullable CompiledModel compiled;
  private @Nullable LinearizationSearch search;
  private @Nullable StuckPoint stuckPoint;
  private @Nullable String limit;

  private int progress;

  KeyPartition(Model<S, A> model, @Nullable String key) {
    this.model = model;
    this.key = key;
  }

  /**
   * Adds an operation, unless it cannot matter: one that failed had no effect, and a read without a
   * result fits anywhere.
   */
  void add(Operation operation, A action) {
    if (!operation.isOk() && model.isRead(action)) {
      return;
    }
    if (operation.outcome() == Operation.Outcome.FAIL) {
      failed.add(operation);
      return;
    }
    Integer number = numbers.putIfAbsent(action, actions.size());
    actionNumbers.add(number == null ? actions.size() : number);
    if (number == null) {
      actions.add(action);
    }
    operations.add(operation);
  }

  /** Begins the check, once all operations are added, and runs it as {@link #check} does. */
  void start(History history, RealTimeOrder time, BudgetGuard guard, int width, int rounds) {
    numbers.clear();
    indexed = new IndexedOperations(operations, actionNumbers, history, time);
    compiled =
        model instanceof BuiltInModel<S, A> builtIn
            ? builtIn.compile(actions)
            : new CompiledModel.Unoptimized<>(model, actions);
    if (model instanceof MutexModel) {
      stuckPoint = MutexFastPath.stuckPoint(indexed);
      // Ties forbid some orders, and the fast path ignores them. With ties it can only refute.
      if (stuckPoint != null || indexed.tied.isEmpty()) {
        progress = indexed.levels();
        return;
      }
    }
    search = new LinearizationSearch(indexed, compiled, guard, width);
    check(rounds);
  }

  /** Searches on, unless one return takes more than this many rounds. */
  void check(int rounds) {
    if (search == null) {
      return;
    }
    boolean decided = false;
    try {
      decided = search.run(rounds);
      stuckPoint = search.stuckPoint();
    } catch (BudgetGuard.BudgetExceededException e) {
      limit = e.getMessage();
    } catch (OutOfMemoryError e) {
      // The budget cannot see how large a model's states are. Dropping the search frees them.
      limit = "the end of the Java heap";
    }
    progress = search.progress();
    if (decided || limit != null) {
      search = null;
    }
  }

  /** Whether there is neither a verdict nor a limit reached. */
  boolean isSearching() {
    return search != null;
  }

  @Nullable StuckPoint stuckPoint() {
    return stuckPoint;
  }

  /** The limit that stopped the search, if one did. */
  @Nullable String limit() {
    return limit;
  }

  /** How many of the operations that returned are known to fit, in the order of their returns. */
  int progress() {
    return stuckPoint != null ? stuckPoint.level() : progress;
  }

  /** The operation that the check did not get past. */
  Operation blockedOperation() {
    return indexed().operations[indexed().returning[progress()]];
  }

  IndexedOperations indexed() {
    return requireNonNull(indexed);
  }

  ActionKind kind(int op) {
    return requireNonNull(compiled).kind(indexed().action[op]);
  }

  /** The key as the end of a phrase, or nothing if the history has none. */
  String onKey() {
    return key == null ? "" : " on key " + ValueLabels.clip(key);
  }

  A action(int op) {
    return actions.get(indexed().action[op]);
  }
}
