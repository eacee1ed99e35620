package dev.beforehand.checker.linear.search;

import static dev.beforehand.checker.linear.search.Configuration.isDone;
import static dev.beforehand.checker.linear.search.Configuration.isSpent;
import static dev.beforehand.checker.linear.search.Configuration.markDone;
import static dev.beforehand.checker.linear.search.Configuration.markSpent;

import dev.beforehand.checker.linear.models.CompiledModel;
import dev.beforehand.checker.linear.models.CompiledModel.ActionKind;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a frontier past one return: it extends each configuration by open updates, in every order
 * that matters, until the due operation is placed. Not thread-safe.
 *
 * <p>It places no update after the due operation. This is just-in-time linearization, and loses
 * nothing: whatever follows the due operation is still open at the next level, and can be placed
 * then in the same order.
 */
final class FrontierExpander {
  private final IndexedOperations indexed;
  private final CompiledModel compiled;
  private final IndeterminateOperations indeterminate;
  private final BudgetGuard guard;
  private final ActionKind[] kinds;
  // For each action, the last expansion that tried an operation of it: one not done, then one done.
  private final long[] tried;
  // For each action, the last return at which it had an open operation.
  private final long[] offered;
  private long expansionNumber;
  private long returnNumber;
  private int work;

  // What follows describes the return that is being passed.
  private final IntArrayList reads = new IntArrayList();
  private final IntArrayList updates = new IntArrayList();
  private final IntArrayList helpful = new IntArrayList();
  // As done marks: the open updates that an overwrite can hide, and the others.
  private final long[] hideable;
  private final long[] mustAgree;
  // The configurations that have yet to place the due operation, and those that have.
  private final ConfigurationSet before;
  private final ConfigurationSet after;
  private int level;
  private int due;
  private boolean triesIndeterminate;

  FrontierExpander(
      IndexedOperations indexed,
      CompiledModel compiled,
      IndeterminateOperations indeterminate,
      BudgetGuard guard) {
    this.indexed = indexed;
    this.compiled = compiled;
    this.indeterminate = indeterminate;
    this.guard = guard;
    int actions = indexed.actionCount;
    kinds = new ActionKind[actions];
    Arrays.setAll(kinds, compiled::kind);
    tried = new long[2 * actions];
    offered = new long[actions];
    hideable = new long[2 * indexed.words];
    mustAgree = new long[2 * indexed.words];
    before = new ConfigurationSet(indeterminate, mustAgree);
    after = new ConfigurationSet(indeterminate, mustAgree);
  }

  /** The next frontier, which is empty if no configuration could place the due operation. */
  Frontier pass(Frontier from, BeamSettings beam) {
    level = from.level();
    due = indexed.returning[level];
    int calls = from.calls();
    while (calls < indexed.called.length && indexed.called[calls] <= level) {
      calls++;
    }
    int[] open = opened(from, calls);
    classifyOpen(open);
    // Once a dead end would prove nothing anyway, a first sweep tries indeterminate operations only
    // at a return that it cannot pass without them.
    boolean passedWithout = false;
    if (beam.firstSweep() && from.lossy() && !indeterminate.isEmpty()) {
      extend(from, open, beam, false);
      passedWithout = after.size() > 0;
    }
    boolean complete = !passedWithout && extend(from, open, beam, true);
    List<Configuration> kept = after.best(0);
    boolean lossy = from.lossy() || !complete || before.isLossy() || after.isLossy();
    return new Frontier(level + 1, Arrays.copyOfRange(open, 1, open.length), calls, kept, lossy);
  }

  /** Fills {@link #after}, and says whether it tried everything that it was allowed to. */
  private boolean extend(Frontier from, int[] open, BeamSettings beam, boolean withIndeterminate) {
    triesIndeterminate = withIndeterminate && !indeterminate.isEmpty();
    before.reset(beam);
    after.reset(beam);
    for (Configuration config : from.configurations()) {
      carryOver(config, from.calls());
    }
    return before.size() == 0 || expandAll(open, beam);
  }

  /** The operations that are open at this level and will return, in the order of their returns. */
  private int[] opened(Frontier from, int calls) {
    int[] open = Arrays.copyOf(from.open(), from.open().length + calls - from.calls());
    int size = from.open().length;
    for (int op = from.calls(); op < calls; op++) {
      if (indexed.hasReturn(op)) {
        int at = size++;
        for (; at > 0 && indexed.returned[open[at - 1]] > indexed.returned[op]; at--) {
          open[at] = open[at - 1];
        }
        open[at] = op;
      }
    }
    return size == open.length ? open : Arrays.copyOf(open, size);
  }

  private void classifyOpen(int[] open) {
    returnNumber++;
    reads.clear();
    updates.clear();
    Arrays.fill(hideable, 0);
    Arrays.fill(mustAgree, 0);
    for (int op : open) {
      ActionKind kind = kinds[indexed.action[op]];
      offered[indexed.action[op]] = returnNumber;
      if (kind == ActionKind.READ) {
        reads.add(op);
      } else {
        updates.add(op);
        boolean hides = kind != ActionKind.OTHER && !indexed.tied.get(op);
        markDone(hides ? hideable : mustAgree, indexed.slot[op]);
      }
    }
  }

  /**
   * Brings a configuration to this level. It passes if the due operation is done, and is extended
   * if that can still be placed. An update that is done and not spent does both.
   */
  private void carryOver(Configuration config, int firstNew) {
    countWork(1);
    long[] marks = config.marks().clone();
    placeReads(config.state(), marks, firstNew);
    IndeterminateUsage used = config.used().asOf(level, indeterminate);
    int slot = indexed.slot[due];
    boolean done = isDone(marks, slot);
    if (!done || (kinds[indexed.action[due]] != ActionKind.READ && !isSpent(marks, slot))) {
      before.add(new Configuration(config.state(), marks, used, config.prefix(), false));
      marks = done ? marks.clone() : marks;
    }
    if (done) {
      Configuration.clear(marks, slot);
      after.add(new Configuration(config.state(), marks, used, config.prefix(), false));
    }
  }

  /**
   * Extends the configurations breadth first, one operation at a time. Says whether it tried
   * everything, or stopped early for the beam.
   */
  private boolean expandAll(int[] open, BeamSettings beam) {
    helpful.clear();
    boolean all =
        !triesIndeterminate
            || indeterminate.listHelpful(
                open, level, beam.oldestLevelTried(level, open.length), helpful);
    int from = 0;
    for (int depth = 0; from < before.end(); depth++) {
      boolean plenty = after.size() > 2L * beam.width() || before.end() > 16L * beam.width();
      boolean canStop = after.size() > 0 || beam.relaxed();
      if ((depth > 0 && plenty && canStop) || depth > open.length + beam.width()) {
        return false;
      }
      List<Configuration> layer = before.best(from);
      from = before.end();
      for (Configuration config : layer) {
        expand(config);
      }
    }
    return all;
  }

  /** Tries each open update, and each indeterminate one that could help, as the next step. */
  private void expand(Configuration config) {
    countWork(1 + updates.size() + helpful.size());
    expansionNumber++;
    for (int i = 0; i < updates.size(); i++) {
      int op = updates.getInt(i);
      if (!isSpent(config.marks(), indexed.slot[op]) && isFirstWithItsAction(op, config.marks())) {
        take(config, op);
      }
    }
    if (!triesIndeterminate) {
      return;
    }
    for (int i = 0; i < helpful.size(); i++) {
      takeIndeterminate(config, helpful.getInt(i));
    }
    int exit = compiled.exitAction(config.state());
    if (exit >= 0) {
      takeIndeterminate(config, exit);
    }
  }

  /**
   * Pruning: of open operations with the same action, only the one that returns first is tried. A
   * linearization that takes another here stays valid with the two swapped, since the other is open
   * for at least as long. That fails for tied operations, and between one that must still be placed
   * and one that need not, unless they overwrite: placing one then makes the other done.
   */
  private boolean isFirstWithItsAction(int op, long[] marks) {
    if (indexed.tied.get(op)) {
      return isFree(op, marks);
    }
    int action = indexed.action[op];
    boolean optional = kinds[action] != ActionKind.OVERWRITE && isDone(marks, indexed.slot[op]);
    int kind = 2 * action + (optional ? 1 : 0);
    boolean first = tried[kind] != expansionNumber;
    tried[kind] = expansionNumber;
    return first;
  }

  /** Whether every operation that this one is tied to follow has returned or is done. */
  private boolean isFree(int op, long[] marks) {
    for (int earlier : indexed.follows[op]) {
      if (indexed.returned[earlier] >= level && !isDone(marks, indexed.slot[earlier])) {
        return false;
      }
    }
    return true;
  }

  /**
   * Tries an indeterminate operation of this action as the next step.
   *
   * <p>Pruning: not if an open operation of the action was tried, since the indeterminate one stays
   * available for ever and can take that one's place later. Nor if it changes nothing or leads to
   * an unobservable state, since it need never be placed, and leaving it out allows at least as
   * much.
   */
  private void takeIndeterminate(Configuration config, int action) {
    if (tried[2 * action] == expansionNumber || tried[2 * action + 1] == expansionNumber) {
      return;
    }
    Object state = successor(config, action);
    // An overwrite that leaves the state as it is can still hide an open update.
    boolean achieves = kinds[action] == ActionKind.OVERWRITE || !config.state().equals(state);
    if (state != null && achieves && !compiled.isUnobservable(state)) {
      long[] marks = config.marks();
      int waiting =
          indexed.tied.isEmpty()
              ? 0
              : indeterminate.waiting(action, level, op -> isFree(op, marks));
      int op = indeterminate.next(action, config.used().count(action) + waiting, level);
      if (op >= 0) {
        place(config, op, state, true);
      }
    }
  }

  /**
   * Tries an open update as the next step.
   *
   * <p>Pruning: one that always fits is not placed early if it leads to an unobservable state.
   * Every state allows what that one does, and the update can still be placed when it is due.
   */
  private void take(Configuration config, int op) {
    Object state = successor(config, indexed.action[op]);
    if (state == null) {
      return;
    }
    boolean canWait = isDone(hideable, indexed.slot[op]);
    if (op == due || !((canWait && compiled.isUnobservable(state)) || locksOut(state))) {
      place(config, op, state, canWait);
    }
  }

  /**
   * The state after the action, or null if it does not fit or is not worth trying.
   *
   * <p>Pruning: no overwrite follows an unobserved step. The configuration before that step takes
   * the overwrite too, and reaches the same state with that step's operation not spent or used, so
   * it dominates.
   */
  private @Nullable Object successor(Configuration config, int action) {

    boolean pointless = config.lastStepUnobserved() && kinds[action] == ActionKind.OVERWRITE;
    return pointless ? null : compiled.step(config.state(), action);
  }

  /**
   * Pruning: whether this state is a dead end. The due operation does not fit it, and the only
   * action that leads out of it has no operation available, so the due one would return unplaced.
   */
  private boolean locksOut(Object state) {
    int exit = compiled.exitAction(state);
    return exit != CompiledModel.NO_SINGLE_EXIT
        && (exit == CompiledModel.EXIT_NEVER_CALLED
            || (offered[exit] != returnNumber && indeterminate.next(exit, 0, level) < 0))
        && compiled.step(state, indexed.action[due]) == null;
  }

  private void place(Configuration config, int op, Object state, boolean canWait) {
    int action = indexed.action[op];
    long[] marks = config.marks().clone();
    IndeterminateUsage used = config.used();
    if (indexed.hasReturn(op)) {
      markDone(marks, indexed.slot[op]);
      markSpent(marks, indexed.slot[op]);
    } else {
      used = used.plus(action, indeterminate);
    }
    if (kinds[action] == ActionKind.OVERWRITE) {
      // Pruning: any open update that always fits may have come just before this overwrite, and
      // left no trace. Marking each as done but not spent stands for every subset of them.
      for (int i = 0; i < marks.length; i += 2) {
        marks[i] |= hideable[i];
      }
    }
    boolean seen = placeReads(state, marks, 0);
    LinearizedPrefix prefix = new LinearizedPrefix(op, level, config.prefix());
    int slot = indexed.slot[due];
    if (op == due || (kinds[indexed.action[due]] == ActionKind.READ && isDone(marks, slot))) {
      Configuration.clear(marks, slot);
      after.add(new Configuration(state, marks, used, prefix, false));
    } else {
      before.add(new Configuration(state, marks, used, prefix, canWait && !seen));
    }
  }

  /**
   * Places the open reads from {@code firstOp} on that fit this state, and says whether there was
   * one.
   *
   * <p>Pruning: the search never tries leaving such a read for later. It changes no state, so any
   * linearization that places it later stays valid with it moved here.
   */
  private boolean placeReads(Object state, long[] marks, int firstOp) {
    boolean any = false;
    for (int i = 0; i < reads.size(); i++) {
      int op = reads.getInt(i);
      if (op >= firstOp
          && !isDone(marks, indexed.slot[op])
          && isFree(op, marks)
          && compiled.step(state, indexed.action[op]) != null) {
        markDone(marks, indexed.slot[op]);
        any = true;
      }
    }
    return any;
  }

  private void countWork(int steps) {
    work -= steps;
    if (work < 0) {
      work = 256;
      guard.check(before.end() + after.end(), indexed.words);
    }
  }
}
