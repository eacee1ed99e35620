package dev.beforehand.faults.locks.client;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.services.session.PauseGate;
import dev.beforehand.faults.services.session.ReconnectingClient;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.services.session.SessionRecorder;
import dev.beforehand.faults.services.session.TimedClient;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One client of a real-lock run. On a thread of its own it acquires the lock, uses the guarded
 * counter and releases as it is told, and records each call.
 */
public final class ClientWorker {

  private static final int MAX_HANGS = 3;
  private static final int TRIES_FOR_A_FREE_LOCK = 3;

  public final String name;
  private final PauseGate gate;
  private final LockSession session;
  private final LockRunSettings setup;
  private final SessionRecorder recorder;
  private final RunProgress progress;
  private final ReconnectingClient<LockClient> connection;
  private final AttemptPace pace;
  private final long lease;
  private final SplittableRandom random;
  private final LeaseRenewer renewer;
  private final ExecutorService steps;
  private final Queue<HolderRendezvous> pendingRendezvous = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Grant grant;

  private final boolean readWrite;
  // The mode of the current or next request, and of its hold.
  private volatile boolean shared;
  private volatile boolean killed;
  // Whether the driver has said that the lock is lost, which ended the hold in the history.
  private volatile boolean toldOfLoss;

  private OptionalLong seen = OptionalLong.empty();
  private long grantsAtLastError = -1;
  private final AtomicLong slowestGrant = new AtomicLong();
  private volatile long leasedAt;
  private volatile long attemptedAt;
  private volatile long refusedAttemptAt;
  private volatile long grantedAt;
  private volatile boolean inAttempt;
  private long heldSince;
  private long lastRefusalRecorded;
  private boolean throwsWhenWaitIsOver;
  private int hangsWithNoFault;

  /** A client whose connection has passed the {@link PreflightCheck} with this result. */
  ClientWorker(
      int number,
      LockSession session,
      PreflightCheck.Result rehearsed,
      AttemptPace pace,
      SplittableRandom random) {
    this.session = session;
    this.pace = pace;
    this.readWrite = rehearsed.readWrite();
    lease = Objects.requireNonNullElse(rehearsed.grant().lease(), session.setup.lease()).toNanos();
    this.name = StepFunction.name(number);
    this.gate = session.gate(number);
    this.setup = session.setup;
    this.recorder = session.recorder;
    this.progress = session.progress;

    this.connection = session.connection(number);
    this.random = random;
    renewer = new LeaseRenewer(name, session, gate, connection.lease());
    steps =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            DaemonThreads.named(name),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Queues a task for its thread. A client that has been killed drops it. */
  public Future<?> submit(ServiceSession.ClientTask step) {
    return steps.submit(
        () -> {
          step.run();
          return true;
        });
  }

  public boolean isReadWrite() {
    return readWrite;
  }

  /**
   * Sets whether the next requests are for shared holds. The client must neither hold nor wait.
   *
   * @throws InputException if they are, and the lock has none
   */
  public void askShared(boolean wanted) {
    if (wanted && !readWrite) {
      throw new InputException("a shared hold needs an adapter that is a LockClient.ReadWrite");
    }
    shared = wanted;
  }

  public boolean holds() {
    return grant != null && !killed;
  }

  /** The lease that the client was given in its preflight check, in nanoseconds. */
  public long lease() {
    return lease;
  }

  /** When the latest attempt to acquire was called. */
  public long attemptedAt() {
    return attemptedAt;
  }

  /** When the latest attempt that was refused was called. */
  public long refusedAttemptAt() {
    return refusedAttemptAt;
  }

  /** Whether the client is inside a call of tryAcquire. */
  public boolean isInAttempt() {
    return inAttempt;
  }

  /** Whether the client holds a lock that expires. */
  public boolean holdsLease() {
    Grant held = grant;
    return held != null && held.lease() != null && !killed;
  }

  /** Whether the client holds the lock on a lease that has run out, as far as the history shows. */
  public boolean hasOutlivedLease() {
    Grant held = grant;
    return held != null && !leaseRunsAt(held, recorder.now());
  }

  /** When the client was last granted the lock. */
  public long grantedAt() {
    return grantedAt;
  }

  /** The longest that an attempt took which was granted, and which no fault struck. */
  public long slowestGrant() {
    return slowestGrant.get();
  }

  public boolean isKilled() {
    return killed;
  }

  /**
   * Lets the faults that wait for this holder begin, and then works for long enough that a rival
   * gets in if one of them frees the lock. With the hold that follows, that is still within the
   * lease.
   */
  public void meetFaults() throws InterruptedException {
    long work = 0;
    for (var next = pendingRendezvous.poll(); next != null; next = pendingRendezvous.poll()) {
      Grant held = requireNonNull(grant);
      next.arrive(held);
      Duration term = held.lease();
      long left =
          term == null ? setup.lease().toNanos() : term.toNanos() - (recorder.now() - leasedAt);
      work = left / 2 - setup.hold().toNanos();
    }
    TimeUnit.NANOSECONDS.sleep(work);
  }

  /** Throws if its calls keep hanging, since its rivals could then work on for ever. */
  public void requireFewHangs() {
    if (hangsWithNoFault >= MAX_HANGS) {
      throw new IncompleteRunException(name + "'s calls keep hanging, though no fault is on");
    }
  }

  /** One request, which lasts over all attempts that are refused. Tells whether it was granted. */
  public boolean acquire() throws InterruptedException {
    long called = request();
    while (true) {
      try {
        if (attempt(called, nextWait())) {
          return true;
        }
        if (renewer.stop()) {
          recorder.add(
              event(EventType.FAIL, Event.ACQUIRE).extra(Event.ERROR, "the lease is over"));
          return false;
        }
        recordRefusal();
        TimeUnit.NANOSECONDS.sleep(pace.between().draw(random));
      } catch (TimedClient.CallFailedException e) {
        boolean leaseIsOver = acquireFailed(e);
        // Errors that repeat after the faults have healed count as one long wait, so that a client
        // that only ever fails is seen to be stuck.
        boolean again = progress.isHealed() && progress.grants() == grantsAtLastError;
        grantsAtLastError = progress.grants();
        if (leaseIsOver || !again) {
          recorder.add(failure(EventType.INFO, Event.ACQUIRE, e));
          return false;
        }
        recorder.add(failure(EventType.LOCAL, Event.ERROR, e));
        TimeUnit.NANOSECONDS.sleep(LiveClients.RETRY_NANOS);
      }
      gate.pass();
    }
  }

  /** Makes requests until one is granted. */
  public void acquireAtLast() throws InterruptedException {
    while (!acquire()) {
      TimeUnit.NANOSECONDS.sleep(LiveClients.RETRY_NANOS);
    }
  }

  /** A request of one attempt, for a lock that may be held. Tells whether it was granted. */
  public boolean tryOnce() throws InterruptedException {
    return tryOnce(pace.usualWait());
  }

  /** The same for a lock that is free, with time for a slow driver to make all its requests. */
  public boolean tryFreeLock() throws InterruptedException {
    return tryOnce(Collections.min(List.of(setup.lease(), setup.longWait())));
  }

  /** The same with this wait. */
  public boolean tryOnce(Duration wait) throws InterruptedException {
    long called = request();
    try {
      if (attempt(called, wait)) {
        return true;
      }
      renewer.stop();
      recorder.add(event(EventType.FAIL, Event.ACQUIRE));
    } catch (TimedClient.CallFailedException e) {
      acquireFailed(e);
      recorder.add(failure(EventType.INFO, Event.ACQUIRE, e));
    }
    return false;
  }

  /**
   * Acquires a lock that nobody holds. On a busy machine a driver may use up a short wait before it
   * has asked, so one refusal is no proof.
   *
   * @throws IncompleteRunException if it is refused each time
   */
  public void takeFreeLock() throws InterruptedException {
    for (int tries = 1; !tryFreeLock(); tries++) {
      if (tries == TRIES_FOR_A_FREE_LOCK) {
        throw new IncompleteRunException(name + " did not get a lock that nobody held");
      }
    }
  }

  private long request() throws InterruptedException {
    gate.pass();
    return recorder.add(event(EventType.INVOKE, Event.ACQUIRE).mode(mode()).lease(lease));
  }

  private @Nullable LockMode mode() {
    return !readWrite ? null : shared ? LockMode.SHARED : LockMode.EXCLUSIVE;
  }

  private Duration nextWait() {
    long now = System.nanoTime();
    boolean queues =
        pace.queues()
            && progress.holders().stream().anyMatch(holder -> !session.faults.struck(holder, now));
    return queues || throwsWhenWaitIsOver
        ? setup.longWait()
        : Collections.min(List.of(pace.usualWait(), setup.longWait()));
  }

  /**
   * Records a few of the refusals that no holder accounts for: they may show that the lock is
   * stuck.
   */
  private void recordRefusal() {
    long step = setup.lease().toNanos() / 8;
    long idle = progress.idleFor(name, attemptedAt);
    if (idle >= 3 * step && attemptedAt - lastRefusalRecorded >= Math.max(step, idle / 8)) {
      lastRefusalRecorded = attemptedAt;
      recorder.add(event(EventType.LOCAL, Event.REFUSED).extra(Event.ATTEMPT, attemptedAt));
    }
    refusedAttemptAt = attemptedAt;
  }

  /** Tells whether the service had said that the waiter's lease is over. */
  private boolean acquireFailed(TimedClient.CallFailedException failure)
      throws InterruptedException {
    boolean waitIsOver =
        failure.mode == TimedClient.FailureMode.TIMED_OUT
            && System.nanoTime() - failure.calledAt >= pace.usualWait().toNanos();
    throwsWhenWaitIsOver |= waitIsOver;
    if (waitIsOver) {
      connection.discard();
    } else {
      callFailed(Event.ACQUIRE, failure);
    }
    gate.pass();
    return renewer.stop();
  }

  private Event.Builder failure(EventType type, String f, TimedClient.CallFailedException failure) {
    return event(type, f).extra(Event.ERROR, failure.reason()).extra(Event.ATTEMPT, attemptedAt);
  }

  private boolean attempt(long called, Duration wait)
      throws TimedClient.CallFailedException, InterruptedException {
    TimedClient<LockClient> timedClient = connection.current();
    LockClient client = timedClient.connected();
    gate.pass();
    long tried = recorder.now();
    long since = System.nanoTime();
    attemptedAt = tried;
    if (client instanceof LockClient.Renewing lock && lock.renewsWhileWaiting()) {
      renewer.start(timedClient, tried, true);
    }
    Grant granted;
    inAttempt = true;
    try {
      granted = timedClient.call(LockCalls.tryAcquire(wait, shared)).orElse(null);
    } finally {
      inAttempt = false;
    }
    connection.succeeded();
    gate.pass();
    if (granted == null) {
      return false;
    }
    Duration term = granted.lease();
    Event.Builder ok =
        event(EventType.OK, Event.ACQUIRE)
            .value(granted.session() ? Event.SESSION : null)
            .token(granted.token())
            // A history counts a lease from the call, and the service from the last attempt.
            .lease(term == null ? null : LeaseRenewer.promised(term) + tried - called)
            .extra(Event.ATTEMPT, tried);
    grantedAt =
        recorder.add(
            granted.renewed() && session.isTestingRenewals() ? ok.extra(Event.RENEWED, true) : ok);
    leasedAt = tried;
    if (!session.faults.struck(name, since)) {
      slowestGrant.accumulateAndGet(grantedAt - tried, Math::max);
    }
    heldSince = since;
    grant = granted;
    if (client instanceof LockClient.Renewing) {
      renewer.start(timedClient, tried, false);
    }
    endHoldOnLoss(granted, grantedAt);
    return true;
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // It fails only once the run is over for this client.
  private void endHoldOnLoss(Grant granted, long at) {
    CompletionStage<?> loss = granted.lost();
    if (loss != null) {
      loss.whenComplete((result, failure) -> onLoss(at));
    }
  }

  /** Ends the hold that was granted at this time, on the driver's thread. */
  private void onLoss(long at) {
    try {
      gate.pass();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    synchronized (recorder) {
      if (grant != null && grantedAt == at) {
        renewer.stop();
        recorder.add(
            event(EventType.LOCAL, Event.TRAFFIC)
                .value("is told by its driver that the lock is lost"));
        recorder.add(event(EventType.INVOKE, Event.RELEASE).mode(mode()));
        toldOfLoss = true;
      }
    }
  }

  /** Leaves a holder's renewals to {@link #renew}, and tells whether this lock has any. */
  public boolean stopRenewing() throws InterruptedException {
    renewer.stop();
    renewer.awaitIdle();
    return isRenewing();
  }

  /** Renews a holder's lease once, unless it has been told that the lock is lost. */
  public void renew() throws InterruptedException {
    if (isRenewing() && !toldOfLoss) {
      renewer.renewNow(connection.current());
    }
  }

  private boolean isRenewing() throws InterruptedException {
    try {
      return holds() && connection.current().connected() instanceof LockClient.Renewing;
    } catch (TimedClient.CallFailedException e) {
      throw new IllegalStateException("a holder has no connection", e);
    }
  }

  /** Reads the counter, which only a client that holds its lock alone may go on to write. */
  public void read() throws InterruptedException {
    gate.pass();
    synchronized (recorder) {
      Grant held = grant;
      if (held != null && !toldOfLoss && !shared && setup.shape().permits() == 1) {
        seen = session.counter.read(name, held.token());
      }
    }
  }

  /** Writes one more than it read, unless it has been told that the lock is lost. */
  public void write() throws InterruptedException {
    gate.pass();
    synchronized (recorder) {
      Grant held = grant;
      if (held != null && seen.isPresent() && !renewer.wasRefused() && !toldOfLoss) {
        session.counter.write(name, held.token(), seen.getAsLong() + 1);
      }
    }
    seen = OptionalLong.empty();
  }

  /** Writes only if the lock is still promised to it, as a careful client does. */
  public void writeIfPromised() throws InterruptedException {
    synchronized (recorder) {
      Grant held = grant;
      if (held == null || (held.session() && session.faults.struck(name, heldSince))) {
        return;
      }
      // The margin covers the time that it takes to record the write.
      if (leaseRunsAt(held, recorder.now() + setup.lease().toNanos() / 10)) {
        write();
      }
    }
  }

  private boolean leaseRunsAt(Grant held, long time) {
    Duration term = held.lease();
    return term == null || time < Math.max(leasedAt + term.toNanos(), renewer.renewedUntil());
  }

  /** Gives up any hold, and tells whether that went without an error. */
  public boolean release() throws InterruptedException {
    gate.pass();
    Grant held = grant;
    if (held == null) {
      return true;
    }
    seen = OptionalLong.empty();
    synchronized (recorder) {
      grant = null;
      renewer.stop();
      if (!toldOfLoss) {
        recorder.add(event(EventType.INVOKE, Event.RELEASE).mode(mode()));
      }
      toldOfLoss = false;
    }
    String error = null;
    try {
      connection.current().run(LockCalls.release(shared));
      connection.succeeded();
    } catch (TimedClient.CallFailedException e) {
      // Many libraries throw to say that the lease had run out.
      if (e.mode != TimedClient.FailureMode.THREW || leaseRunsAt(held, recorder.now())) {
        callFailed(Event.RELEASE, e);
      } else {
        connection.failed(e, session.faults.struck(name, e.calledAt));
      }
      error = e.reason();
    }
    gate.pass();
    recorder.add(
        error == null
            ? event(EventType.OK, Event.RELEASE)
            : event(EventType.INFO, Event.RELEASE).extra(Event.ERROR, error));
    return error == null;
  }

  private void callFailed(String call, TimedClient.CallFailedException failure) {
    session.failed(name, call, failure);
    connection.failed(failure, session.faults.struck(name, failure.calledAt));
    hangsWithNoFault += failure.mode == TimedClient.FailureMode.HUNG && progress.isHealed() ? 1 : 0;
  }

  /** Waits, up to a limit, until the client is between a read and its write. */
  public void awaitHolder(HolderRendezvous rendezvous, Duration limit) throws InterruptedException {
    pendingRendezvous.add(rendezvous);
    if (!rendezvous.awaitHolder(limit)) {
      pendingRendezvous.remove(rendezvous);
    }
  }

  /** Records the client's crash, and ends its tasks. Its connections must be cut next. */
  public void kill() {
    synchronized (recorder) {
      renewer.close();
      recorder.add(Event.of(name, EventType.CRASH));
      killed = true;
    }
    halt();
  }

  /** Ends a renewal that is still open at the end of the run. */
  void stopRenewer() {
    renewer.close();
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
