package dev.beforehand.faults.locks.client;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.step.StepFunction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the events of a real-lock run, to tell who holds the lock and when the run has done
 * enough.
 */
public final class RunProgress {
  private final Set<String> waiting = new HashSet<>();
  private final Set<String> holders = new HashSet<>();
  private final Set<String> foundItHeld = new HashSet<>();
  private final Set<String> alive = new HashSet<>();
  private final Map<String, String> keys;
  private final int permits;
  private final Map<@Nullable String, Long> lastChanges = new HashMap<>();
  private long grants;
  private long contended;

  private boolean lacksRivals;
  private volatile boolean healed;

  RunProgress(LockRunSettings setup) {
    keys = setup.keys();
    permits = setup.shape().permits();
    IntStream.range(0, setup.clients()).mapToObj(StepFunction::name).forEach(alive::add);
  }

  synchronized void observe(Event event) {
    long time = requireNonNull(event.time());
    String client = event.process();
    if (event.type() != EventType.LOCAL
        && event.type() != EventType.INVOKE
        && !Event.RENEW.equals(event.f())) {
      lastChanges.put(keys.get(client), time);
    }
    if (event.type() == EventType.CRASH) {
      alive.remove(client);
      lacksRivals |= onLockOf(client, alive) <= permits;
      waiting.remove(client);
      holders.remove(client);
    } else if (Event.RELEASE.equals(event.f())) {
      holders.remove(client);
    } else if (Event.ACQUIRE.equals(event.f()) && event.type() == EventType.INVOKE) {
      waiting.add(client);
      if (onLockOf(client, holders) >= permits) {
        foundItHeld.add(client);
      }
    } else if (Event.ACQUIRE.equals(event.f())) {
      waiting.remove(client);
      boolean rivals =
          foundItHeld.remove(client)
              || (onLockOf(client, waiting) > 0
                  && onLockOf(client, waiting) + onLockOf(client, holders) >= permits);
      if (event.type() == EventType.OK) {
        holders.add(client);
        grants++;
        contended += rivals ? 1 : 0;
      }
    }
  }

  /** How many of these clients use the same lock as this one. */
  private long onLockOf(String client, Set<String> clients) {
    return clients.stream()
        .filter(other -> Objects.equals(keys.get(other), keys.get(client)))
        .count();
  }

  /** No fault is to come, and none is still on. */
  public void heal() {
    healed = true;
  }

  boolean isHealed() {
    return healed;
  }

  /** The clients that hold the lock. */
  public synchronized Set<String> holders() {
    return Set.copyOf(holders);
  }

  /**
   * For how long, at that time, the client's lock has had room for it, and nobody has ended an
   * acquire or a release.
   */
  synchronized long idleFor(String client, long time) {
    return onLockOf(client, holders) < permits
        ? time - lastChanges.getOrDefault(keys.get(client), 0L)
        : 0;
  }

  synchronized long grants() {
    return grants;
  }

  /** The grants for which another client held the lock at the request, or waited at the grant. */
  public synchronized long contended() {
    return contended;
  }

  public synchronized boolean hasDone(int wanted) {
    return healed && (lacksRivals ? grants : contended) >= wanted;
  }
}
