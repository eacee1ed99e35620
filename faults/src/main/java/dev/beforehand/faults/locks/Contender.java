package dev.beforehand.faults.locks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.Span;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One client of a run. It takes its steps one after another, on a thread of its own. */
final class Contender {
  /** Something for the client's thread to do. */
  interface Step {
    void run() throws InterruptedException;
  }

  private static final Span BETWEEN_ATTEMPTS =
      new Span(200 * Durations.MICROSECOND, 5 * Durations.MILLISECOND);
  static final long AFTER_ERROR_MILLIS = 50;
  private static final int MAX_HANGS = 3;

  final String name;
  final Gate gate = new Gate();
  private final LockSetup setup;
  private final Journal journal;
  private final Activity activity;
  private final Resource resource;
  private final Connection connection;
  private final SplittableRandom random;
  private final Renewer renewer;
  private final ExecutorService steps;
  private final Queue<Ambush> ambushes = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Grant grant;
  private volatile @Nullable String lastError;
  private volatile boolean killed;
  private OptionalLong seen = OptionalLong.empty();
  private long grantsAtLastError = -1;
  private long leasedAt;
  private int hangsWithNoFault;

  Contender(String name, Stage stage, Connection connection, SplittableRandom random) {
    this.name = name;
    this.setup = stage.setup();
    this.journal = stage.journal();
    this.activity = stage.activity();
    this.resource = stage.resource();
    this.connection = connection;
    this.random = random;
    renewer = new Renewer(name, journal, gate, setup.lease());
    steps = Executors.newSingleThreadExecutor(Threads.named(name));
  }

  Future<?> submit(Step step) {
    return steps.submit(
        () -> {
          step.run();
          return true;
        });
  }

  boolean holds() {
    return grant != null && !killed;
  }

  boolean isKilled() {
    return killed;
  }

  /** Takes turns until the run has done enough, and then one more to show that it still can. */
  void work() throws InterruptedException {
    Span hold = new Span(0, setup.hold().toNanos());
    boolean last;
    do {
      last = activity.hasDone(setup.grants());
      turn(hold.draw(random));
      if (hangsWithNoFault >= MAX_HANGS) {
        throw new Spoiled(name + "'s calls keep hanging, though no fault is on");
      }
      // Without a break, an unfair lock would go to the same client for ever.
      TimeUnit.NANOSECONDS.sleep(hold.draw(random) / 2);
    } while (!last);
  }

  /** Finishes any hold that a script left, and takes one more turn. */
  void windUp() throws InterruptedException {
    write();
    release();
    turn(0);
  }

  /** Acquires, reads, works, writes and releases. */
  private void turn(long workNanos) throws InterruptedException {
    while (!acquire()) {
      Thread.sleep(AFTER_ERROR_MILLIS);
    }
    read();
    long work = workNanos;
    for (Ambush ambush = ambushes.poll(); ambush != null; ambush = ambushes.poll()) {
      Grant held = requireNonNull(grant);
      ambush.walkInto(held);
      Duration lease = held.lease();
      long left =
          lease == null ? setup.lease().toNanos() : lease.toNanos() - (journal.now() - leasedAt);
      // Long enough for a rival to get in if the fault frees the lock, and still within the lease.
      work = Math.max(workNanos, left / 2);
    }
    TimeUnit.NANOSECONDS.sleep(work);
    write();
    release();
  }

  /** One request, which lasts over all attempts that are refused. Tells whether it was granted. */
  boolean acquire() throws InterruptedException {
    gate.pass();
    long called = journal.add(event(EventType.INVOKE, Event.ACQUIRE));
    while (true) {
      try {
        if (attempt(called)) {
          return true;
        }
        if (renewer.stop()) {
          journal.add(event(EventType.FAIL, Event.ACQUIRE).extra(Event.ERROR, "the lease is over"));
          return false;
        }
        TimeUnit.NANOSECONDS.sleep(BETWEEN_ATTEMPTS.draw(random));
      } catch (Driver.Failed e) {
        gate.pass();
        boolean leaseIsOver = renewer.stop();
        lastError = e.reason();
        giveUp(e);
        // Errors that go on when all is well are one long wait, or nobody would seem stuck.
        boolean again = activity.isHealed() && activity.grants() == grantsAtLastError;
        grantsAtLastError = activity.grants();
        if (leaseIsOver || !again) {
          journal.add(event(EventType.INFO, Event.ACQUIRE).extra(Event.ERROR, e.reason()));
          return false;
        }
        Thread.sleep(AFTER_ERROR_MILLIS);
      }
      gate.pass();
    }
  }

  private boolean attempt(long called) throws Driver.Failed, InterruptedException {
    Driver driver = connection.driver();
    LockClient client = driver.connected();
    gate.pass();
    long tried = journal.now();
    if (client instanceof LockClient.Renewing lock && lock.renewsWhileWaiting()) {
      renewer.start(driver, lock, tried);
    }
    Grant granted = driver.tryAcquire(setup.attemptWait()).orElse(null);
    gate.pass();
    if (granted == null) {
      return false;
    }
    Duration lease = granted.lease();
    journal.add(
        event(EventType.OK, Event.ACQUIRE)
            .value(granted.session() ? Event.SESSION : null)
            .token(granted.token())
            // A history counts a lease from the call, and the service from the last attempt.
            .lease(lease == null ? null : lease.toNanos() + tried - called));
    grant = granted;
    leasedAt = tried;
    lastError = null;
    if (client instanceof LockClient.Renewing lock) {
      renewer.start(driver, lock, tried);
    }
    return true;
  }

  void read() throws InterruptedException {
    gate.pass();
    Grant held = grant;
    if (held != null) {
      seen = resource.read(name, held.token());
    }
  }

  /** Writes one more than it read, unless it has been told that the lock is lost. */
  void write() throws InterruptedException {
    gate.pass();
    Grant held = grant;
    if (held != null && seen.isPresent() && !renewer.wasRefused()) {
      resource.write(name, held.token(), seen.getAsLong() + 1);
    }
    seen = OptionalLong.empty();
  }

  void release() throws InterruptedException {
    gate.pass();
    if (grant == null) {
      return;
    }
    grant = null;
    seen = OptionalLong.empty();
    renewer.stop();
    journal.add(event(EventType.INVOKE, Event.RELEASE));
    Event.Builder outcome = event(EventType.OK, Event.RELEASE);
    try {
      connection.driver().release();
    } catch (Driver.Failed e) {
      giveUp(e);
      outcome = event(EventType.INFO, Event.RELEASE).extra(Event.ERROR, e.reason());
    }
    gate.pass();
    journal.add(outcome);
  }

  private void giveUp(Driver.Failed failure) {
    connection.discard();
    hangsWithNoFault += failure.hung() && activity.isHealed() ? 1 : 0;
  }

  /** Waits, up to a limit, until the client is between a read and its write. */
  void lure(Ambush ambush, Duration limit) throws InterruptedException {
    ambushes.add(ambush);
    if (!ambush.awaitHolder(limit)) {
      ambushes.remove(ambush);
    }
  }

  /** Ends the client's claim, and its steps. Its driver must be cut off next. */
  void kill() {
    synchronized (journal) {
      renewer.close();
      journal.add(Event.of(name, EventType.CRASH));
      killed = true;
    }
    halt();
  }

  /** Records the end of the run, with any error that the client was still getting. */
  void stop() {
    synchronized (journal) {
      renewer.close();
      if (lastError != null && !killed) {
        journal.add(event(EventType.LOCAL, Event.ERROR).extra(Event.ERROR, lastError));
      }
    }
  }

  /** Ends the client's threads. */
  void halt() {
    renewer.close();
    steps.shutdownNow();
  }

  private Event.Builder event(EventType type, String f) {
    return Event.of(name, type).f(f);
  }
}
