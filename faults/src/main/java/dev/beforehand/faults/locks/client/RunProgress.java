package dev.beforehand.faults.locks.client;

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

/** Follows the events of a real-lock run, to tell when it has done enough and when it is stuck. */
public final class RunProgress {
  private final Map<String, Long> waitingSince = new HashMap<>();
  private final Set<String> holders = new HashSet<>();
  private final Set<String> foundItHeld = new HashSet<>();
  private final Set<String> alive = new HashSet<>();
  private final Map<String, String> keys;
  private final int permits;
  private final Map<@Nullable String, Long> lastChanges = new HashMap<>();
  private long grants;
  private long contended;
  private long quietSince;
  private boolean healed;
  private boolean lacksRivals;

  RunProgress(LockRunSettings setup) {
    keys = setup.keys();
    permits = setup.shape().permits();
    IntStream.range(0, setup.clients()).mapToObj(StepFunction::name).forEach(alive::add);
  }

  synchronized void observe(Event event, long time) {
    String client = event.process();
    if (event.type() != EventType.LOCAL
        && event.type() != EventType.INVOKE
        && !Event.RENEW.equals(event.f())) {
      lastChanges.put(keys.get(client), time);
    }
    if (event.type() == EventType.OK && !Event.RENEW.equals(event.f())) {
      quietSince = time;
    }
    if (event.type() == EventType.CRASH) {
      alive.remove(client);
      lacksRivals |= onLockOf(client, alive) <= permits;
      waitingSince.remove(client);
      holders.remove(client);
    } else if (Event.RELEASE.equals(event.f())) {
      holders.remove(client);
    } else if (Event.ACQUIRE.equals(event.f()) && event.type() == EventType.INVOKE) {
      waitingSince.put(client, time);
      if (onLockOf(client, holders) >= permits) {
        foundItHeld.add(client);
      }
    } else if (Event.ACQUIRE.equals(event.f())) {
      waitingSince.remove(client);
      boolean rivals =
          foundItHeld.remove(client)
              || (onLockOf(client, waitingSince.keySet()) > 0
                  && onLockOf(client, waitingSince.keySet()) + onLockOf(client, holders)
                      >= permits);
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
  public synchronized void heal(long time) {
    healed = true;
    quietSince = Math.max(quietSince, time);
  }

  synchronized boolean isHealed() {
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

  synchronized boolean hasDone(int wanted) {
    return healed && (lacksRivals ? grants : contended) >= wanted;
  }

  /** Whether a request has waited this long in a quiet run, or the quiet lasts far too long. */
  public synchronized boolean isStuck(long now, long patience) {
    long since = now - patience;
    return quietSince <= since
        && (waitingSince.values().stream().anyMatch(asked -> asked <= since)
            || quietSince <= since - 2 * patience);
  }
}
