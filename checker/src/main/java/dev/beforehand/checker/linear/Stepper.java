package dev.beforehand.checker.linear;

import dev.beforehand.checker.linear.Machine.Effect;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a frontier past one return. Operations are placed as late as they can be: an order grows
 * only by the operation that returns, and by what could come before it. Not thread-safe.
 */
final class Stepper {
  private final Track track;
  private final Machine machine;
  private final Spares spares;
  private final Meter meter;
  private final Effect[] effects;
  // For each action, the last turn in which an owed and a done operation of it were tried.
  private final long[] tried;
  // For each action, the last passage in which it had an open operation.
  private final long[] offered;
  private long turn;
  private long passage;
  private int work;

  // What follows describes the return that is being passed.
  private final IntArrayList reads = new IntArrayList();
  private final IntArrayList updates = new IntArrayList();
  private final IntArrayList helpful = new IntArrayList();
  private final long[] hideable;
  private final long[] rigid;
  private Effort effort = Effort.of(1, 0, false);
  private Pool before;
  private Pool after;
  private int level;
  private int due;

  Stepper(Track track, Machine machine, Spares spares, int actions, Meter meter) {
    this.track = track;
    this.machine = machine;
    this.spares = spares;
    this.meter = meter;
    effects = new Effect[actions];
    Arrays.setAll(effects, machine::effect);
    tried = new long[2 * actions];
    offered = new long[actions];
    hideable = new long[2 * track.words];
    rigid = new long[2 * track.words];
    before = new Pool(spares, effort, rigid);
    after = new Pool(spares, effort, rigid);
  }

  void use(Effort next) {
    effort = next;
    before = new Pool(spares, effort, rigid);
    after = new Pool(spares, effort, rigid);
  }

  /** The next frontier, which has no orders if the returning operation found no place. */
  Frontier pass(Frontier from) {
    level = from.level();
    due = track.returning[level];
    int calls = from.calls();
    while (calls < track.called.length && track.called[calls] <= level) {
      calls++;
    }
    int[] open = opened(from, calls);
    survey(open);
    before.clear();
    after.clear();
    for (Order order : from.orders()) {
      begin(order, from.calls());
    }
    boolean complete = before.size() == 0 || explore(open);
    List<Order> orders = after.best(0);
    boolean lossy = from.lossy() || !complete || before.isLossy() || after.isLossy();
    return new Frontier(level + 1, Arrays.copyOfRange(open, 1, open.length), calls, orders, lossy);
  }

  private int[] opened(Frontier from, int calls) {
    int[] open = Arrays.copyOf(from.open(), from.open().length + calls - from.calls());
    int size = from.open().length;
    for (int op = from.calls(); op < calls; op++) {
      if (track.isCertain(op)) {
        int at = size++;
        for (; at > 0 && track.returned[open[at - 1]] > track.returned[op]; at--) {
          open[at] = open[at - 1];
        }
        open[at] = op;
      }
    }
    return size == open.length ? open : Arrays.copyOf(open, size);
  }

  private void survey(int[] open) {
    passage++;
    reads.clear();
    updates.clear();
    Arrays.fill(hideable, 0);
    Arrays.fill(rigid, 0);
    for (int op : open) {
      Effect effect = effects[track.action[op]];
      offered[track.action[op]] = passage;
      if (effect == Effect.READ) {
        reads.add(op);
      } else {
        updates.add(op);
        boolean hides = effect != Effect.OTHER && !track.tied.get(op);
        Order.markDone(hides ? hideable : rigid, track.slot[op]);
      }
    }
  }

  private void begin(Order order, int firstNew) {
    spend(1);
    long[] marks = order.marks.clone();
    placeReads(order.state, marks, firstNew);
    Used used = order.used.asOf(level, spares);
    int slot = track.slot[due];
    boolean done = Order.isDone(marks, slot);
    if (!done || (effects[track.action[due]] != Effect.READ && !Order.isSpent(marks, slot))) {
      before.add(new Order(order.state, marks, used, order.trail, false));
      marks = done ? marks.clone() : marks;
    }
    if (done) {
      Order.clear(marks, slot);
      after.add(new Order(order.state, marks, used, order.trail, false));
    }
  }

  /** Grows the orders one operation at a time, and says whether it came to the end of them. */
  private boolean explore(int[] open) {
    boolean all = spares.listHelpful(open, level, effort.horizon(level, open.length), helpful);
    int from = 0;
    for (int depth = 0; from < before.end(); depth++) {
      boolean plenty = after.size() > 2L * effort.width() || before.end() > 16L * effort.width();
      boolean canStop = after.size() > 0 || effort.lenient();
      if ((depth > 0 && plenty && canStop) || depth > open.length + effort.width()) {
        return false;
      }
      List<Order> layer = before.best(from);
      from = before.end();
      for (Order order : layer) {
        grow(order);
      }
    }
    return all;
  }

  private void grow(Order order) {
    spend(1 + updates.size() + helpful.size());
    turn++;
    for (int i = 0; i < updates.size(); i++) {
      int op = updates.getInt(i);
      if (!Order.isSpent(order.marks, track.slot[op]) && isFirstOfItsKind(op, order.marks)) {
        take(order, op);
      }
    }
    if (spares.isEmpty()) {
      return;
    }
    for (int i = 0; i < helpful.size(); i++) {
      takeSpare(order, helpful.getInt(i));
    }
    int exit = machine.exit(order.state);
    if (exit >= 0) {
      takeSpare(order, exit);
    }
  }

  /** Of operations that do the same, the one that returns first can stand in for the others. */
  private boolean isFirstOfItsKind(int op, long[] marks) {
    if (track.tied.get(op)) {
      return isFree(op, marks);
    }
    int action = track.action[op];
    boolean optional = effects[action] != Effect.OVERWRITE && Order.isDone(marks, track.slot[op]);
    int kind = 2 * action + (optional ? 1 : 0);
    boolean first = tried[kind] != turn;
    tried[kind] = turn;
    return first;
  }

  private boolean isFree(int op, long[] marks) {
    for (int earlier : track.follows[op]) {
      if (track.returned[earlier] >= level && !Order.isDone(marks, track.slot[earlier])) {
        return false;
      }
    }
    return true;
  }

  private void takeSpare(Order order, int action) {
    if (tried[2 * action] != turn && tried[2 * action + 1] != turn) {
      Object state = successor(order, action);
      // An overwrite that leaves the state as it is can still hide an open update.
      boolean achieves = effects[action] == Effect.OVERWRITE || !order.state.equals(state);
      if (state != null && achieves && !machine.isUnseen(state)) {
        int waiting =
            track.tied.isEmpty() ? 0 : spares.waiting(action, level, op -> isFree(op, order.marks));
        int op = spares.next(action, order.used.count(action) + waiting, level);
        if (op >= 0) {
          place(order, op, state, true);
        }
      }
    }
  }

  private void take(Order order, int op) {
    Object state = successor(order, track.action[op]);
    if (state == null) {
      return;
    }
    boolean canWait = Order.isDone(hideable, track.slot[op]);
    if (op == due || !((canWait && machine.isUnseen(state)) || locksOut(state))) {
      place(order, op, state, canWait);
    }
  }

  private @Nullable Object successor(Order order, int action) {
    // The order before the idle step takes this overwrite too, and is left with more.
    boolean pointless = order.idle && effects[action] == Effect.OVERWRITE;
    return pointless ? null : machine.step(order.state, action);
  }

  /** Whether the operation that is due can never follow this state in time. */
  private boolean locksOut(Object state) {
    int exit = machine.exit(state);
    return exit != Machine.OPEN
        && (exit == Machine.SHUT || (offered[exit] != passage && spares.next(exit, 0, level) < 0))
        && machine.step(state, track.action[due]) == null;
  }

  private void place(Order order, int op, Object state, boolean canWait) {
    int action = track.action[op];
    long[] marks = order.marks.clone();
    Used used = order.used;
    if (track.isCertain(op)) {
      Order.markDone(marks, track.slot[op]);
      Order.markSpent(marks, track.slot[op]);
    } else {
      used = used.plus(action, spares);
    }
    if (effects[action] == Effect.OVERWRITE) {
      // Any update that always fits may have come just before, and left no trace.
      for (int i = 0; i < marks.length; i += 2) {
        marks[i] |= hideable[i];
      }
    }
    boolean seen = placeReads(state, marks, 0);
    Trail trail = new Trail(op, level, order.trail);
    int slot = track.slot[due];
    if (op == due || (effects[track.action[due]] == Effect.READ && Order.isDone(marks, slot))) {
      Order.clear(marks, slot);
      after.add(new Order(state, marks, used, trail, false));
    } else {
      before.add(new Order(state, marks, used, trail, canWait && !seen));
    }
  }

  /** A read that fits is placed at once, since that costs nothing. Says whether there was one. */
  private boolean placeReads(Object state, long[] marks, int firstOp) {
    boolean any = false;
    for (int i = 0; i < reads.size(); i++) {
      int op = reads.getInt(i);
      if (op >= firstOp
          && !Order.isDone(marks, track.slot[op])
          && isFree(op, marks)
          && machine.step(state, track.action[op]) != null) {
        Order.markDone(marks, track.slot[op]);
        any = true;
      }
    }
    return any;
  }

  private void spend(int steps) {
    work -= steps;
    if (work < 0) {
      work = 256;
      meter.check(before.end() + after.end(), track.words);
    }
  }
}
