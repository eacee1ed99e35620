package dev.beforehand.checker;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The requests and holds of one lock in a history. Each process's entries are in its own order.
 *
 * @param key the lock's name, if the history gives one
 * @param requests the calls of acquire, but for those by a process that already held the lock
 */
public record LockLog(@Nullable String key, List<Operation> requests, List<Hold> holds) {

  static List<LockLog> of(History history, List<Operation> operations) {
    LockLogBuilder reader = new LockLogBuilder(history);
    Map<Integer, Operation> byGrant = new HashMap<>();
    Iterator<Operation> calls = operations.iterator();
    for (int event = 0; event < history.size(); event++) {
      EventType type = history.type(event);
      if (type == EventType.INVOKE) {
        Operation call = calls.next();
        if (call.f().equals(Event.ACQUIRE)) {
          reader.request(call);
          if (call.isOk()) {
            byGrant.put(call.end(), call);
          }
        } else if (call.f().equals(Event.RELEASE)) {
          reader.release(call);
        }
      } else if (type == EventType.OK) {
        Operation granted = byGrant.remove(event);
        if (granted != null) {
          reader.grant(granted);
        }
      } else if (type.isCrashOrRestart()) {
        reader.crash(event);
      }
    }
    return List.copyOf(reader.locks.values());
  }

  /** The lock as a sentence names it. */
  public String name() {
    return key == null ? "the lock" : "the lock \"" + key + "\"";
  }

  /** A hold that has not ended yet: its place in its lock's list, and how deep it nests. */
  private record OpenHold(LockLog lock, int index, int depth) {
    void end(int event, boolean crashed) {
      lock.holds.set(index, new Hold(lock.holds.get(index).request(), event, crashed));
    }
  }

  private static final class LockLogBuilder {
    private final History history;
    private final Map<@Nullable String, LockLog> locks = new LinkedHashMap<>();
    private final List<Map<@Nullable String, OpenHold>> held = new ArrayList<>();

    LockLogBuilder(History history) {
      this.history = history;
      history.processes().forEach(process -> held.add(new HashMap<>(2)));
    }

    void request(Operation call) {
      if (!heldAt(call.invoke()).containsKey(call.key())) {
        lock(call).requests.add(call);
      }
    }

    void grant(Operation call) {
      OpenHold outer = heldAt(call.end()).get(call.key());
      LockLog lock = lock(call);
      if (outer == null) {
        heldAt(call.end()).put(call.key(), new OpenHold(lock, lock.holds.size(), 1));
        lock.holds.add(new Hold(call, History.NONE, false));
      } else {
        heldAt(call.end()).put(call.key(), new OpenHold(lock, outer.index(), outer.depth() + 1));
      }
    }

    void release(Operation call) {
      Map<@Nullable String, OpenHold> own = heldAt(call.invoke());
      OpenHold hold = own.remove(call.key());
      if (hold == null) {
        if (call.key() == null ? !own.isEmpty() : own.containsKey(null)) {
          throw history.badInput(
              call.invoke(),
              "give \"key\" on both acquire and release, or on neither: it is unclear which lock"
                  + " is released here");
        }
      } else if (hold.depth() > 1) {
        own.put(call.key(), new OpenHold(hold.lock(), hold.index(), hold.depth() - 1));
      } else {
        hold.end(call.invoke(), false);
      }
    }

    void crash(int event) {
      heldAt(event).values().forEach(hold -> hold.end(event, true));
      held.set(history.process(event), new HashMap<>(2));
    }

    private Map<@Nullable String, OpenHold> heldAt(int event) {
      return held.get(history.process(event));
    }

    private LockLog lock(Operation call) {
      return locks.computeIfAbsent(
          call.key(), key -> new LockLog(key, new ArrayList<>(), new ArrayList<>()));
    }
  }
}
