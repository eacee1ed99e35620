package dev.beforehand.explore.system;

import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.MonitorState;
import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.LocalTransition.ClientEvents;
import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.MemoTable;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.StepFunction;
import java.util.HashMap;
import java.util.Map;

/** Judges a workload's {@link Monitor}. Each state has the id of its memory. */
final class FoldMonitor implements PropertyMonitor {

  private static final int BYTES_PER_MEMORY = 500;

  /** The monitor's state, with the call that each process has open. */
  private record Memory(MonitorState<?> state, Map<Integer, CallEvent> open) {}

  /** One memory, with those that follow it by the ids of {@link ClientEvents}. */
  private static final class InternedMemory extends MemoTable<InternedMemory> {
    final int id;
    final Memory value;
    // The observations that it gives in any state, and in one that has settled.
    final long always;
    final long atEnd;

    InternedMemory(int id, Memory value, long always, long atEnd) {
      this.id = id;
      this.value = value;
      this.always = always;
      this.atEnd = atEnd;
    }
  }

  private final ObservedMonitor observed;
  private final ConcurrentInterner<Memory, InternedMemory> all =
      new ConcurrentInterner<>(
          (id, value) ->
              new InternedMemory(
                  id, value, observations(value.state, false), observations(value.state, true)));
  private final int slot;

  FoldMonitor(StateSchema schema, ObservedMonitor observed) {
    this.observed = observed;
    all.idOf(new Memory(MonitorState.initial(observed.monitor()), Map.of()));
    slot = schema.internedSlots(1, any -> all);
  }

  private long observations(MonitorState<?> state, boolean settled) {
    return (state.violation(settled).isPresent() ? observed.violated() : 0)
        | (state.whyUntested(settled).isEmpty() ? observed.tested() : 0);
  }

  @Override
  public long onState(ParentState state, long seen) {
    return state.settled ? all.get(state.get(slot)).atEnd : 0;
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
    draft.observe(after.always);
  }

  private static Memory next(Memory before, int process, ClientEvents events) {
    MonitorState<?> state = before.state;
    Map<Integer, CallEvent> open = new HashMap<>(before.open);
    for (Effect effect : events.effects()) {
      CallEvent event = open.remove(process);
      if (effect instanceof Effect.Invoke call) {
        String name = StepFunction.name(process);
        event = CallEvent.invoke(name, call.f(), call.key(), call.argument(), call.isFinal());
        open.put(process, event);
      } else if (event == null) {
        continue;
      } else if (effect instanceof Effect.Ok ok) {
        event = event.end(EventType.OK, ok.value());
      } else {
        event = event.end(effect instanceof Effect.Fail ? EventType.FAIL : EventType.INFO, null);
      }
      // A history is judged up to its first violation, which a later event must not undo.
      state = state.violation(false).isPresent() ? state : state.after(event);
    }
    return new Memory(state, Map.copyOf(open));
  }

  @Override
  public long bytes() {
    return (long) BYTES_PER_MEMORY * all.size();
  }
}
