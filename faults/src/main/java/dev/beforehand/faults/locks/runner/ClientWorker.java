package dev.beforehand.faults.locks.runner;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One client of a real-lock run. On a thread of its own it acquires the lock, increments the
 * guarded counter and releases, and records each call.
 */
final class ClientWorker {
  /** Something for the client's thread to do. */
  interface ClientTask {
    void run() throws InterruptedException;
  }

  private static final DurationRange BETWEEN_ATTEMPTS =
      new DurationRange(200 * Durations.MICROSECOND, 5 * Durations.MILLISECOND);
  static final long AFTER_ERROR_MILLIS = 50;
  private static final int MAX_HANGS = 3;

  final String name;
  final PauseGate gate = new PauseGate();
  private final LockRunSettings setup;
  private final LockRunRecorder recorder;
  private final RunProgress progress;
  private final GuardedCounter counter;
  private final ReconnectingClient connection;
  private final SplittableRandom random;
  private final LeaseRenewer renewer;
  private final ExecutorService steps;
  private final Queue<HolderRendezvous> pendingRendezvous = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Grant grant;
  private volatile @Nullable String lastError;
  private volatile boolean killed;
  private @Nullable Future<?> lastTask;
  private OptionalLong seen = OptionalLong.empty();
  private long grantsAtLastError = -1;
  private long leasedAt;
  private int hangsWithNoFault;

  ClientWorker(
      String name, LockRunContext context, ReconnectingClient connection, SplittableRandom random) {
    this.name = name;
    this.setup = context.setup();
    this.recorder = context.recorder();
    this.progress = context.progress();
    this.counter = context.counter();
    this.connection = connection;
    this.random = random;
    renewer = new LeaseRenewer(name, recorder, gate, setup.lease());
    steps = Executors.newSingleThreadExecutor(DaemonThreads.named(name));
  }

  Future<?> submit(ClientTask step) {
    return steps.submit(
        () -> {
          step.run();
          return true;
        });
  }

  /** Submits the task with which the client's part in the run ends. */
  void finishWith(ClientTask task) {
    lastTask = killed ? null : submit(task);
  }

  /** Throws if the last task has failed. */
  boolean hasFinished() throws InterruptedException {
    return killed || ends(requireNonNull(lastTask), Duration.ZERO);
  }

  /** Whether a task ends within the limit. Throws if it has failed. */
  static boolean ends(Future<?> step, Duration limit) throws InterruptedException {
    try {
      step.get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IncompleteRunException incomplete
          ? incomplete
          : new IllegalStateException("a client of the harness failed", e.getCause());
    }
  }

  boolean holds() {
    return grant != null && !killed;
  }

  boolean isKilled() {
    return killed;
  }

  /**
   * Takes turns until the run has enough grants, and then one more to show that the lock still
   * works.
   */
  void work() throws InterruptedException {
    DurationRange hold = new DurationRange(0, setup.hold().toNanos());
    boolean last;
    do {
      last = progress.hasDone(setup.grants());
      turn(hold.draw(random));
      if (hangsWithNoFault >= MAX_HANGS) {
        throw new IncompleteRunException(name + "'s calls keep hanging, though no fault is on");
      }
      // Without a break, an unfair lock would go to the same client for ever.
      TimeUnit.NANOSECONDS.sleep(hold.draw(random) / 2);
    } while (!last);
  }

  /** Finishes any hold that a script left, and takes one more turn. */
  void finishAfterScript() throws InterruptedException {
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
    for (HolderRendezvous rendezvous = pendingRendezvous.poll();
        rendezvous != null;
        rendezvous = pendingRendezvous.poll()) {
      Grant held = requireNonNull(grant);
      rendezvous.arrive(held);
      Duration lease = held.lease();
      long left =
          lease == null ? setup.lease().toNanos() : lease.toNanos() - (recorder.now() - leasedAt);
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
    long called = recorder.add(event(EventType.INVOKE, Event.ACQUIRE));
    while (true) {
      try {
        if (attempt(called)) {
          return true;
        }
        if (renewer.stop()) {
          recorder.add(
              event(EventType.FAIL, Event.ACQUIRE).extra(Event.ERROR, "the lease is over"));
          return false;
        }
        TimeUnit.NANOSECONDS.sleep(BETWEEN_ATTEMPTS.draw(random));
      } catch (TimedClient.CallFailedException e) {
        gate.pass();
        boolean leaseIsOver = renewer.stop();
        lastError = e.reason();
        discardClient(e);
        // Errors that repeat after the faults have healed count as one long wait, so that a client
        // that only ever fails is seen to be stuck.
        boolean again = progress.isHealed() && progress.grants() == grantsAtLastError;
        grantsAtLastError = progress.grants();
        if (leaseIsOver || !again) {
          recorder.add(event(EventType.INFO, Event.ACQUIRE).extra(Event.ERROR, e.reason()));
          return false;
        }
        Thread.sleep(AFTER_ERROR_MILLIS);
      }
      gate.pass();
    }
  }

  private boolean attempt(long called)
      throws TimedClient.CallFailedException, InterruptedException {
    TimedClient timedClient = connection.current();
    LockClient client = timedClient.connected();
    gate.pass();
    long tried = recorder.now();
    if (client instanceof LockClient.Renewing lock && lock.renewsWhileWaiting()) {
      renewer.start(timedClient, lock, tried);
    }
    Grant granted = timedClient.tryAcquire(setup.attemptWait()).orElse(null);
    gate.pass();
    if (granted == null) {
      return false;
    }
    Duration lease = granted.lease();
    recorder.add(
        event(EventType.OK, Event.ACQUIRE)
            .value(granted.session() ? Event.SESSION : null)
            .token(granted.token())
            // A history counts a lease from the call, and the service from the last attempt.
            .lease(lease == null ? null : lease.toNanos() + tried - called));
    grant = granted;
    leasedAt = tried;
    lastError = null;
    if (client instanceof LockClient.Renewing lock) {
      renewer.start(timedClient, lock, tried);
    }
    return true;
  }

  void read() throws InterruptedException {
    gate.pass();
    Grant held = grant;
    if (held != null) {
      seen = counter.read(name, held.token());
    }
  }

  /** Writes one more than it read, unless it has been told that the lock is lost. */
  void write() throws InterruptedException {
    gate.pass();
    Grant held = grant;
    if (held != null && seen.isPresent() && !renewer.wasRefused()) {
      counter.write(name, held.token(), seen.getAsLong() + 1);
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
    recorder.add(event(EventType.INVOKE, Event.RELEASE));
    Event.Builder outcome = event(EventType.OK, Event.RELEASE);
    try {
      connection.current().release();
    } catch (TimedClient.CallFailedException e) {
      discardClient(e);
      outcome = event(EventType.INFO, Event.RELEASE).extra(Event.ERROR, e.reason());
    }
    gate.pass();
    recorder.add(outcome);
  }

  private void discardClient(TimedClient.CallFailedException failure) {
    connection.discard();
    hangsWithNoFault += failure.hung() && progress.isHealed() ? 1 : 0;
  }

  /** Waits, up to a limit, until the client is between a read and its write. */
  void awaitHolder(HolderRendezvous rendezvous, Duration limit) throws InterruptedException {
    pendingRendezvous.add(rendezvous);
    if (!rendezvous.awaitHolder(limit)) {
      pendingRendezvous.remove(rendezvous);
    }
  }

  /** Records the client's crash, and ends its tasks. Its connections must be cut next. */
  void kill() {
    synchronized (recorder) {
      renewer.close();
      recorder.add(Event.of(name, EventType.CRASH));
      killed = true;
    }
    halt();
  }

  /** Records the end of the run, with any error that the client was still getting. */
  void stop() {
    synchronized (recorder) {
      renewer.close();
      if (lastError != null && !killed) {
        recorder.add(event(EventType.LOCAL, Event.ERROR).extra(Event.ERROR, lastError));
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
