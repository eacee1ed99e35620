package dev.beforehand.faults.locks.client;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Follows the events of a real-lock run, to tell when it has done enough and when it is stuck. */
public final class RunProgress {
  private final Map<String, Long> waitingSince = new HashMap<>();
  private final Set<String> holders = new HashSet<>();
  private final Set<String> foundItHeld = new HashSet<>();
  private int alive;
  private long grants;
  private long contended;
  private long quietSince;
  private boolean healed;
  private long lastChange;

  RunProgress(int clients) {
    alive = clients;
  }

  synchronized void observe(Event event, long time) {
    String client = event.process();
    if (event.type() != EventType.LOCAL
        && event.type() != EventType.INVOKE
        && !Event.RENEW.equals(event.f())) {
      lastChange = time;
    }
    if (event.type() == EventType.OK && !Event.RENEW.equals(event.f())) {
      quietSince = time;
    }
    if (event.type() == EventType.CRASH) {
      alive--;
      waitingSince.remove(client);
      holders.remove(client);
    } else if (Event.RELEASE.equals(event.f())) {
      holders.remove(client);
    } else if (Event.ACQUIRE.equals(event.f()) && event.type() == EventType.INVOKE) {
      waitingSince.put(client, time);
      if (!holders.isEmpty()) {
        foundItHeld.add(client);
      }
    } else if (Event.ACQUIRE.equals(event.f())) {
      waitingSince.remove(client);
      boolean rivals = foundItHeld.remove(client) || !waitingSince.isEmpty();
      if (event.type() == EventType.OK) {
        holders.add(client);
        grants++;
        contended += rivals ? 1 : 0;
      }
    }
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

  /** For how long, at that time, nobody has held the lock, nor ended an acquire or a release. */
  synchronized long idleFor(long time) {
    return holders.isEmpty() ? time - lastChange : 0;
  }

  synchronized long grants() {
    return grants;
  }

  /** The grants for which another client held the lock at the request, or waited at the grant. */
  public synchronized long contended() {
    return contended;
  }

  synchronized boolean hasDone(int wanted) {
    return healed && (alive < 2 ? grants : contended) >= wanted;
  }

  /** Whether a request has waited this long in a quiet run, or the quiet lasts far too long. */
  public synchronized boolean isStuck(long now, long patience) {
    long since = now - patience;
    return quietSince <= since
        && (waitingSince.values().stream().anyMatch(asked -> asked <= since)
            || quietSince <= since - 2 * patience);
  }
}
