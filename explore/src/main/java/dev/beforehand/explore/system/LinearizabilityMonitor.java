package dev.beforehand.explore.system;

import dev.beforehand.checker.linear.Model;
import dev.beforehand.explore.linear.Linearizations;
import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.LocalTransition.ClientEvents;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.MemoTable;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.Effect;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Judges linearizability. Each state has the id of the {@link Linearizations} of its runs. In
 * discrete time, a call is concurrent with one that another process saw end in the same instant, as
 * in a history. So an end takes effect only once time passes, or its process calls again.
 */
final class LinearizabilityMonitor implements PropertyMonitor {
  private static final int BYTES_PER_WAY = 250;
  // The key, beside the ids of ClientEvents, of the value in a later instant.
  private static final int LATER = -1;

  /** The linearizations without the ends of calls in this instant, and those by process. */
  private record Memory(Linearizations known, Map<Integer, Effect> ends) {}

  /** One value, with those that follow it by the ids of {@link ClientEvents}. */
  private static final class InternedMemory extends MemoTable<InternedMemory> {
    final int id;
    final Memory value;
    final Linearizations withEnds;
    final boolean violated;

    InternedMemory(int id, Memory value, Linearizations withEnds) {
      this.id = id;
      this.value = value;
      this.withEnds = withEnds;
      this.violated = withEnds.ways().isEmpty();
    }
  }

  private final Model<Object, Object> model;
  private final boolean timed;
  private final LongAdder ways = new LongAdder();
  private final ConcurrentInterner<Memory, InternedMemory> all =
      new ConcurrentInterner<>(this::newMemory);
  private final int slot;

  @SuppressWarnings("unchecked") // A model is only ever given its own states and actions.
  LinearizabilityMonitor(StateSchema schema, Model<?, ?> model) {
    this.model = (Model<Object, Object>) model;
    this.timed = schema.scope.isTimed();
    all.idOf(new Memory(Linearizations.START, Map.of()));
    slot = schema.internedSlots(1, any -> all);
  }

  private InternedMemory newMemory(int id, Memory value) {
    ways.add(1L + value.known.ways().size());
    Linearizations withEnds = value.known;
    for (Map.Entry<Integer, Effect> end : value.ends.entrySet()) {
      withEnds = after(withEnds, end.getKey(), end.getValue());
    }
    return new InternedMemory(id, value, withEnds);
  }

  @Override
  public void onStep(
      ParentState parent, int process, LocalTransition step, int carried, SuccessorBuffer draft) {
    ClientEvents events = step.clientEvents();
    if (events == null) {
      return;
    }
    InternedMemory before = all.get(draft.get(slot));
    InternedMemory after = before.lookup(events.id());
    if (after == null) {
      after = before.putIfAbsent(events.id(), all.intern(next(before.value, process, events)));
    }
    draft.set(slot, after.id);
    if (after.violated) {
      draft.observe(Observation.NOT_LINEARIZABLE.bit);
    }
  }

  @Override
  public void onTimePassing(ParentState parent, long nanos, SuccessorBuffer draft) {
    InternedMemory before = all.get(draft.get(slot));
    InternedMemory after = before.lookup(LATER);
    if (after == null) {
      after = before.putIfAbsent(LATER, all.intern(new Memory(before.withEnds, Map.of())));
    }
    draft.set(slot, after.id);
  }

  private Memory next(Memory before, int process, ClientEvents events) {
    Linearizations known = before.known;
    Map<Integer, Effect> ends = new TreeMap<>(before.ends);
    for (Effect effect : events.effects()) {
      if (!timed || effect instanceof Effect.Invoke) {
        Effect own = ends.remove(process);
        known = after(own == null ? known : after(known, process, own), process, effect);
      } else if (known.open().containsKey(process)) {
        ends.putIfAbsent(process, effect);
      }
    }
    return new Memory(known, ends);
  }

  private Linearizations after(Linearizations before, int process, Effect effect) {
    try {
      return before.after(model, process, effect);
    } catch (IllegalArgumentException e) {
      throw new InputException("model " + model.name() + ": " + e.getMessage());
    } catch (RuntimeException e) {
      throw new InputException("model " + model.name() + " threw " + e);
    }
  }

  @Override
  public long bytes() {
    return BYTES_PER_WAY * ways.sum();
  }
}
