package dev.beforehand.impl.workloads;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.Permits;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.impl.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The clients of locks. Each calls {@code acquire}, and {@code release} once it holds the lock, so
 * it holds one at a time. A call's key is the lock's name, and its argument the {@link LockMode} of
 * a read-write lock. A client remembers only which of the acquires it was granted.
 */
public final class LockWorkload implements Workload<Integer> {
  private static final int IDLE = -1;

  private final List<String> names;
  private final boolean readWrite;
  private final int permits;
  private final List<Invocation> acquires;
  private final List<List<Invocation>> releases;

  LockWorkload(List<String> names, boolean readWrite, int permits) {
    this.names = names;
    this.readWrite = readWrite;
    this.permits = permits;
    List<Invocation> calls = new ArrayList<>();
    for (String name : names.isEmpty() ? Collections.<String>singletonList(null) : names) {
      calls.add(new Invocation(Event.ACQUIRE, name, readWrite ? LockMode.EXCLUSIVE : null));
      if (readWrite) {
        calls.add(new Invocation(Event.ACQUIRE, name, LockMode.SHARED));
      }
    }
    acquires = List.copyOf(calls);
    releases =
        calls.stream()
            .map(call -> List.of(new Invocation(Event.RELEASE, call.key(), call.argument())))
            .toList();
  }

  /** With several locks, of these names. */
  public LockWorkload named(String... locks) {
    if (locks.length == 0 || Set.copyOf(Arrays.asList(locks)).size() < locks.length) {
      throw new InputException("name at least one lock, and each only once");
    }
    return new LockWorkload(List.of(locks), readWrite, permits);
  }

  /** With clients that ask for a shared hold as often as for an exclusive one. */
  public LockWorkload readWrite() {
    return new LockWorkload(names, true, permits);
  }

  /** With so many holders of each lock at most, or for a read-write lock, so many readers. */
  public LockWorkload withPermits(int count) {
    return new LockWorkload(names, readWrite, Permits.of(count).ofLock(null));
  }

  /** The permits of each lock, or 0 if it has none. */
  public int permits() {
    return permits;
  }

  /** Whether this is one lock with one holder at a time. */
  public boolean isMutex() {
    return acquires.size() == 1 && permits <= 1;
  }

  /** Whether each lock has several permits, and no modes. */
  public boolean isSemaphore() {
    return !readWrite && permits > 1;
  }

  /** Whether whoever makes this call is to be the only holder of its lock. */
  public boolean isExclusive(Invocation call) {
    return !isSemaphore() && call.argument() != LockMode.SHARED;
  }

  /** Whether a call may be granted while the clients that made the others hold their locks. */
  public boolean admits(Invocation call, List<Invocation> others) {
    List<Invocation> rivals =
        others.stream().filter(other -> Objects.equals(other.key(), call.key())).toList();
    return rivals.isEmpty()
        || (!isExclusive(call)
            && rivals.stream().noneMatch(this::isExclusive)
            && (permits == 0 || rivals.size() < permits));
  }

  @Override
  public List<String> properties() {
    return List.of("clock-condition", "exclusion", "progress");
  }

  @Override
  public Integer newClient(int client, int clients) {
    return IDLE;
  }

  @Override
  public List<Invocation> next(Integer held) {
    return held == IDLE ? acquires : releases.get(held);
  }

  @Override
  public Integer after(Integer held, Invocation call, EventType outcome, @Nullable Object result) {
    return held == IDLE && outcome == EventType.OK ? acquires.indexOf(call) : IDLE;
  }

  @Override
  public boolean holds(Integer held) {
    return held != IDLE;
  }

  @Override
  public boolean succeedsAlone(Invocation call) {
    return call.name().equals(Event.ACQUIRE);
  }

  @Override
  public Integer afterCrash(Integer held) {
    return IDLE;
  }

  @Override
  public Wire wire() {
    return new LockWire();
  }
}
