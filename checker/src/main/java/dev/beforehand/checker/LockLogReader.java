package dev.beforehand.checker;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.Permits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a history's acquires, releases and crashes into the {@link LockLog} of each lock. */
final class LockLogReader {
  /** What has been read of one lock so far. */
  private static final class Lock {
    final List<Operation> requests = new ArrayList<>();
    final List<Hold> holds = new ArrayList<>();
    boolean semaphore;
    int unclearRelease = History.NONE;

    void end(int index, int event, boolean crashed) {
      holds.set(index, holds.get(index).endedAt(event, crashed));
    }
  }

  /**
   * One process's grants of one lock that it has not released, each as the place of its hold in the
   * lock's list. A hold is there as often as it nests.
   */
  private record Grants(Lock lock, Deque<Integer> unshared, Deque<Integer> shared) {
    void endAll(int event, boolean crashed) {
      unshared.forEach(index -> lock.end(index, event, crashed));
      shared.forEach(index -> lock.end(index, event, crashed));
      unshared.clear();
      shared.clear();
    }
  }

  private final History history;
  private final Permits permits;
  private final Set<@Nullable String> readWrite = new HashSet<>();
  private final Map<@Nullable String, Lock> locks = new LinkedHashMap<>();
  private final List<Map<@Nullable String, Grants>> held = new ArrayList<>();

  private LockLogReader(History history, List<Operation> operations) {
    this.history = history;
    this.permits = history.permits();
    history.processes().forEach(process -> held.add(new HashMap<>(2)));
    for (Operation call : operations) {
      if (call.f().equals(Event.ACQUIRE) && call.mode(history) != null) {
        readWrite.add(call.key());
      }
    }
  }

  static List<LockLog> read(History history, List<Operation> operations) {
    LockLogReader reader = new LockLogReader(history, operations);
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
    return reader.logs();
  }

  private List<LockLog> logs() {
    List<LockLog> logs = new ArrayList<>();
    locks.forEach(
        (key, lock) ->
            logs.add(
                new LockLog(
                    key,
                    lock.requests,
                    lock.holds,
                    permits.ofLock(key),
                    readWrite.contains(key),
                    lock.unclearRelease)));
    return List.copyOf(logs);
  }

  private void request(Operation call) {
    Lock lock = lock(call);
    if (lock.semaphore || !heldAt(call.invoke()).containsKey(call.key())) {
      lock.requests.add(call);
    }
  }

  private void grant(Operation call) {
    Lock lock = lock(call);
    Grants own =
        heldAt(call.end())
            .computeIfAbsent(
                call.key(), key -> new Grants(lock, new ArrayDeque<>(1), new ArrayDeque<>(1)));
    boolean shared = !readWrite.isEmpty() && call.mode(history) == LockMode.SHARED;
    Deque<Integer> grants = shared ? own.shared() : own.unshared();
    if (grants.isEmpty() || lock.semaphore) {
      grants.push(lock.holds.size());
      lock.holds.add(new Hold(call, History.NONE, false, shared));
    } else {
      grants.push(grants.element());
    }
  }

  private void release(Operation call) {
    Map<@Nullable String, Grants> all = heldAt(call.invoke());
    Grants own = all.get(call.key());
    if (own == null) {
      if (call.key() == null ? !all.isEmpty() : all.containsKey(null)) {
        throw history.badInput(
            call.invoke(),
            "give \"key\" on both acquire and release, or on neither: it is unclear which lock"
                + " is released here");
      }
      return;
    }
    LockMode mode =
        own.shared().isEmpty()
            ? LockMode.EXCLUSIVE
            : own.unshared().isEmpty() ? LockMode.SHARED : call.mode(history);
    Lock lock = own.lock();
    if (mode == null) {
      own.endAll(call.invoke(), false);
      lock.unclearRelease =
          lock.unclearRelease == History.NONE ? call.invoke() : lock.unclearRelease;
    } else {
      Deque<Integer> grants = mode == LockMode.SHARED ? own.shared() : own.unshared();
      int index = grants.pop();
      if (grants.isEmpty() || lock.semaphore) {
        lock.end(index, call.invoke(), false);
      }
    }
    if (own.shared().isEmpty() && own.unshared().isEmpty()) {
      all.remove(call.key());
    }
  }

  private void crash(int event) {
    heldAt(event).values().forEach(own -> own.endAll(event, true));
    held.set(history.process(event), new HashMap<>(2));
  }

  private Map<@Nullable String, Grants> heldAt(int event) {
    return held.get(history.process(event));
  }

  private Lock lock(Operation call) {
    return locks.computeIfAbsent(
        call.key(),
        key -> {
          Lock lock = new Lock();
          lock.semaphore = permits.ofLock(key) > 0 && !readWrite.contains(key);
          return lock;
        });
  }
}
