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
import java.util.concurrent.atomic.LongAdder;

/** Judges linearizability. Each state has the id of the {@link Linearizations} of its runs. */
final class LinearizabilityMonitor implements PropertyMonitor {
  private static final int BYTES_PER_WAY = 250;

  /** One value, with those that follow it by the ids of {@link ClientEvents}. */
  private static final class InternedLinearizations extends MemoTable<InternedLinearizations> {
    final int id;
    final Linearizations value;
    final boolean violated;

    InternedLinearizations(int id, Linearizations value) {
      this.id = id;
      this.value = value;
      this.violated = value.ways().isEmpty();
    }
  }

  private final Model<Object, Object> model;
  private final LongAdder ways = new LongAdder();
  private final ConcurrentInterner<Linearizations, InternedLinearizations> all =
      new ConcurrentInterner<>(
          (id, value) -> {
            ways.add(1L + value.ways().size());
            return new InternedLinearizations(id, value);
          });
  private final int slot;

  @SuppressWarnings("unchecked") // A model is only ever given its own states and actions.
  LinearizabilityMonitor(StateSchema schema, Model<?, ?> model) {
    this.model = (Model<Object, Object>) model;
    all.idOf(Linearizations.START);
    slot = schema.internedSlots(1, any -> all);
  }

  @Override
  public void onStep(
      ParentState parent, int process, LocalTransition step, int carried, SuccessorBuffer draft) {
    ClientEvents events = step.clientEvents();
    if (events == null) {
      return;
    }
    InternedLinearizations before = all.get(draft.get(slot));
    InternedLinearizations after = before.lookup(events.id());
    if (after == null) {
      after = before.putIfAbsent(events.id(), all.intern(next(before.value, process, events)));
    }
    draft.set(slot, after.id);
    if (after.violated) {
      draft.observe(Observation.NOT_LINEARIZABLE.bit);
    }
  }

  private Linearizations next(Linearizations before, int process, ClientEvents events) {
    Linearizations value = before;
    try {
      for (Effect effect : events.effects()) {
        value = value.after(model, process, effect);
      }
    } catch (IllegalArgumentException e) {
      throw new InputException("model " + model.name() + ": " + e.getMessage());
    } catch (RuntimeException e) {
      throw new InputException("model " + model.name() + " threw " + e);
    }
    return value;
  }

  @Override
  public long bytes() {
    return BYTES_PER_WAY * ways.sum();
  }
}
