package dev.beforehand.faults.locks;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Renews the lease of one client, on one thread, so that no two renewals are open at once. */
final class Renewer {
  private final String client;
  private final Journal journal;
  private final Gate gate;
  private final long periodNanos;
  private final ScheduledThreadPoolExecutor timer;
  // Guarded by the journal.
  private @Nullable Future<?> schedule;
  private long round;
  private boolean refused;
  private boolean calling;

  Renewer(String client, Journal journal, Gate gate, Duration lease) {
    this.client = client;
    this.journal = journal;
    this.gate = gate;
    periodNanos = lease.toNanos() / 3;
    timer = new ScheduledThreadPoolExecutor(1, Threads.named(client + "-renewer"));
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Keeps renewing a lease that was asked for at the time {@code since}. */
  void start(Driver driver, LockClient.Renewing lock, long since) {
    synchronized (journal) {
      stop();
      long own = round;
      long first = Math.max(0, since + periodNanos - journal.now());
      schedule =
          timer.scheduleWithFixedDelay(
              () -> renew(driver, lock, own), first, periodNanos, TimeUnit.NANOSECONDS);
    }
  }

  /** Renews no more, and tells whether the service refused a renewal since the start. */
  boolean stop() {
    synchronized (journal) {
      if (schedule != null) {
        schedule.cancel(false);
      }
      round++;
      boolean was = refused;
      refused = false;
      return was;
    }
  }

  boolean wasRefused() {
    synchronized (journal) {
      return refused;
    }
  }

  /** Ends a renewal that is still open, which would look like a client that waits. */
  void close() {
    synchronized (journal) {
      timer.shutdownNow();
      round++;
      end(unknown("the run ended first"));
    }
  }

  private void renew(Driver driver, LockClient.Renewing lock, long own) {
    try {
      gate.pass();
      synchronized (journal) {
        if (own != round || refused) {
          return;
        }
        journal.add(event(EventType.INVOKE));
        calling = true;
      }
      try {
        Optional<Duration> lease = driver.renew(lock);
        gate.pass();
        answer(lease, own);
      } catch (Driver.Failed e) {
        gate.pass();
        end(unknown(e.reason()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void answer(Optional<Duration> lease, long own) {
    synchronized (journal) {
      if (lease.isPresent()) {
        end(event(EventType.OK).lease(lease.get().toNanos()));
      } else if (own == round) {
        refused = true;
        end(event(EventType.FAIL).extra(Event.ERROR, "the lease is over"));
      } else {
        end(unknown("the client had moved on"));
      }
    }
  }

  private void end(Event.Builder completion) {
    synchronized (journal) {
      if (calling) {
        calling = false;
        journal.add(completion);
      }
    }
  }

  private Event.Builder unknown(String reason) {
    return event(EventType.INFO).extra(Event.ERROR, reason);
  }

  private Event.Builder event(EventType type) {
    return Event.of(client, type).f(Event.RENEW);
  }
}
