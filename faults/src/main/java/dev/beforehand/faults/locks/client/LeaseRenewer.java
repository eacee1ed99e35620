package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.services.session.PauseGate;
import dev.beforehand.faults.services.session.SessionRecorder;
import dev.beforehand.faults.services.session.TimedClient;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.DaemonThreads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Renews the lease of one client, on one thread, so that no two renewals are open at once. */
final class LeaseRenewer {
  private static final Duration ROUNDING = Duration.ofMillis(3);

  private final String client;
  private final SessionRecorder recorder;
  private final LockSession session;
  private final PauseGate gate;
  private final long periodNanos;
  private final ScheduledThreadPoolExecutor timer;
  // Guarded by the recorder's monitor.
  private @Nullable Future<?> schedule;
  private long round;
  private boolean refused;
  private boolean calling;
  private long renewedUntil;

  LeaseRenewer(String client, LockSession session, PauseGate gate, Duration lease) {
    this.client = client;
    this.recorder = session.recorder;
    this.session = session;
    this.gate = gate;
    periodNanos = lease.toNanos() / 3;
    timer = new ScheduledThreadPoolExecutor(1, DaemonThreads.named(client + "-renewer"));
    timer.setRemoveOnCancelPolicy(true);
  }

  /**
   * How much of a lease the history counts on, in nanoseconds. Drivers and servers round their
   * clocks to milliseconds, so a sound lock may end a little early.
   */
  static long promised(Duration lease) {
    return lease.toNanos() - Math.min(lease.toNanos() / 100, ROUNDING.toNanos());
  }

  /**
   * Keeps renewing a lease that was asked for at the time {@code since}, by a holder or a waiter.
   */
  void start(TimedClient<LockClient> timedClient, long since, boolean waiting) {
    synchronized (recorder) {
      stop();
      long own = round;
      long first = Math.max(0, since + periodNanos - recorder.now());
      schedule =
          timer.scheduleWithFixedDelay(
              () -> renew(timedClient, own, waiting), first, periodNanos, TimeUnit.NANOSECONDS);
    }
  }

  /** Renews no more, and tells whether the service refused a renewal since the start. */
  boolean stop() {
    synchronized (recorder) {
      if (schedule != null) {
        schedule.cancel(false);
      }
      round++;
      boolean was = refused;
      refused = false;
      return was;
    }
  }

  /** Waits until a renewal that is under way has ended. */
  void awaitIdle() throws InterruptedException {
    CountDownLatch reached = new CountDownLatch(1);
    timer.execute(reached::countDown);
    reached.await();
  }

  /** Renews a holder's lease once, on this thread. The renewer must be stopped and idle. */
  void renewNow(TimedClient<LockClient> timedClient) {
    long own;
    synchronized (recorder) {
      own = round;
    }
    renew(timedClient, own, false);
  }

  /** When the lease of the last renewal that succeeded runs out. */
  long renewedUntil() {
    synchronized (recorder) {
      return renewedUntil;
    }
  }

  boolean wasRefused() {
    synchronized (recorder) {
      return refused;
    }
  }

  /** Ends a renewal that is still open, which would look like a client that waits. */
  void close() {
    synchronized (recorder) {
      timer.shutdownNow();
      round++;
      end(unknown("the run ended first"));
    }
  }

  private void renew(TimedClient<LockClient> timedClient, long own, boolean waiting) {
    try {
      gate.pass();
      long called;
      synchronized (recorder) {
        if (own != round || refused) {
          return;
        }
        called = recorder.add(event(EventType.INVOKE));
        calling = true;
      }
      try {
        var renewal = LockCalls.renew(() -> isCurrent(own));
        // A waiter's own thread is busy with its acquire.
        Optional<Duration> lease =
            waiting ? timedClient.callAside(renewal) : timedClient.call(renewal);
        gate.pass();
        answer(lease, own, called);
      } catch (TimedClient.CallFailedException e) {
        // A waiter may have no lease yet, and a release may have taken a holder's away.
        if (!waiting && isCurrent(own)) {
          session.failed(client, Event.RENEW, e);
        }
        gate.pass();
        end(unknown(e.reason()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isCurrent(long own) {
    synchronized (recorder) {
      return own == round;
    }
  }

  private void answer(Optional<Duration> lease, long own, long called) {
    synchronized (recorder) {
      if (lease.isPresent()) {
        renewedUntil = called + lease.get().toNanos();
        end(event(EventType.OK).lease(promised(lease.get())));
      } else if (own == round) {
        refused = true;
        end(event(EventType.FAIL).extra(Event.ERROR, "the lease is over"));
      } else {
        end(unknown("the client had moved on"));
      }
    }
  }

  private void end(Event.Builder completion) {
    synchronized (recorder) {
      if (calling) {
        calling = false;
        recorder.add(completion);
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
