package dev.beforehand.faults.live;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.run.PermitProbe;
import dev.beforehand.faults.run.RefusalProbe;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the clients of a workload in real time, each with one call open at a time, and ends the
 * run. It is used under the run's lock.
 *
 * <p>A run settles when no client has a call to make, after the workload's final calls. It is stuck
 * when nothing has succeeded for its patience with no fault on. If calls were refused, the clients
 * then ask alone before they give up. The clients of a semaphore end by holding all its permits at
 * once.
 *
 * @param <C> what the workload has a client remember
 */
public final class LiveClients<C> {
  /** How long a client waits after an error. */
  public static final long RETRY_NANOS = 50 * Durations.MILLISECOND;

  private static final long TICK_NANOS = 20 * Durations.MILLISECOND;
  private static final long MAX_AWAITED_LEASE_NANOS = 60 * Durations.SECOND;
  private static final double SHARE_OF_WHOLE_LEASES = 0.05;

  /**
   * The clients of a run, with times in nanoseconds.
   *
   * @param longestHold the most that a client uses of a lease, when it uses all that it can
   * @param leastTimeout what a workload's timeout is raised to, since that suits the simulator
   * @param patience how long with no fault and no success counts as never. The system also gets
   *     this long to converge before the final calls
   * @param rate about how many calls all clients make in a second, in place of their thinking and
   *     of the workload's own rate
   */
  public record Load(
      int clients,
      DurationRange think,
      DurationRange hold,
      long longestHold,
      long leastTimeout,
      long patience,
      OptionalDouble rate) {

    /** Clients that call at the workload's rate, if it has one. */
    public Load(
        int clients,
        DurationRange think,
        DurationRange hold,
        long longestHold,
        long leastTimeout,
        long patience) {
      this(clients, think, hold, longestHold, leastTimeout, patience, OptionalDouble.empty());
    }
  }

  private enum Phase {
    CONTENDING,
    ASKING_ALONE,
    TAKING_PERMITS,
    FINAL_CALLS
  }

  private final LiveRun run;
  private final Deployment deployment;
  private final Workload<C> workload;
  private final Load load;
  private final SplittableRandom random;
  private final List<LiveClient> clients;
  private final CallTally tally = new CallTally();
  private final RefusalProbe probe;
  private final PermitProbe permits;
  private final Stopwatch stopwatch = new Stopwatch();
  // The mean time from one call to the next at the given rate, or 0.
  private final long gap;
  private long nextTurn;
  private long callsMade;
  private Phase phase = Phase.CONTENDING;
  private boolean started;
  // On the stopwatch, when a call last succeeded or a fault or hold last excused the silence.
  private long quietSince;
  private @Nullable Invocation lastRefused;

  public LiveClients(
      LiveRun run,
      Deployment deployment,
      Workload<C> workload,
      Load load,
      SplittableRandom random) {
    this.run = run;
    this.deployment = deployment;
    this.workload = workload;
    this.load = load;
    this.random = random;
    OptionalDouble rate = load.rate().isPresent() ? load.rate() : workload.rate();
    this.gap = rate.isPresent() ? (long) (Durations.SECOND / rate.getAsDouble()) : 0;
    this.clients = IntStream.range(0, load.clients()).mapToObj(LiveClient::new).toList();
    this.probe =
        new RefusalProbe(
            load.clients(),
            RETRY_NANOS,
            random,
            client -> !clients.get(client).loneCalls().isEmpty());
    this.permits =
        new PermitProbe(
            workload, IntStream.range(0, load.clients()).boxed().toList(), RETRY_NANOS, random);
  }

  public CallTally tally() {
    return tally;
  }

  /** Lets a client begin to call, at first or after a crash. */
  public void start(int client) {
    if (!started) {
      started = true;
      quietSince = stopwatch.nanos();
      run.at(run.now() + TICK_NANOS, this::tick);
    }
    probe.setDown(client, false);
    clients.get(client).up = true;
    clients.get(client).thinkAndCall(0);
  }

  /** A client's process is being killed. Returns the call that it leaves open, if any. */
  public Deployment.@Nullable Call crash(int client) {
    probe.setDown(client, true);
    permits.end();
    return clients.get(client).crash();
  }

  /** Whether the workload has no more calls for any client. */
  public boolean ranOutOfCalls() {
    return clients.stream().allMatch(client -> client.calls().isEmpty());
  }

  private void tick() {
    boolean healed = run.healedAt() <= run.now();
    long waited = stopwatch.nanos();
    if (gap > 0 && phase == Phase.CONTENDING) {
      clients.forEach(LiveClient::dropNeedlessTurn);
    }
    if (!healed || clients.stream().anyMatch(LiveClient::excusesSilence)) {
      quietSince = waited;
    }
    // The lock of a holder that crashed is free only once its lease has run out.
    long patience =
        load.patience() + 4 * gap + Math.min(tally.longestLease(), MAX_AWAITED_LEASE_NANOS);
    boolean anyUp = clients.stream().anyMatch(client -> client.up);
    if (anyUp && clients.stream().noneMatch(LiveClient::isBusy)) {
      onIdle(healed, waited - quietSince, patience);
    } else if (waited - quietSince > patience + TICK_NANOS) {
      onStuck(waited - quietSince, patience);
    }
    run.at(run.now() + TICK_NANOS, this::tick);
  }

  /** No client has a call open or scheduled. */
  private void onIdle(boolean healed, long quiet, long patience) {
    if (phase == Phase.ASKING_ALONE) {
      askAlone(patience);
    } else if (phase == Phase.TAKING_PERMITS) {
      takePermit(patience);
    } else if (clients.stream().noneMatch(LiveClient::hasFinalCall)) {
      if (healed
          && permits.hasNext()
          && probe.ending().patience() == null
          && tally.longestLease() == 0) {
        phase = Phase.TAKING_PERMITS;
      } else if (healed || clients.stream().allMatch(client -> client.up)) {
        // Otherwise a client that is down may yet come back with calls to make.
        run.stop(probe.ending());
      }
    } else if (workload.isEventual() ? quiet > load.patience() : healed) {
      phase = Phase.FINAL_CALLS;
      quietSince += quiet;
      clients.forEach(LiveClient::makeFinalCall);
    }
  }

  private void onStuck(long quiet, long patience) {
    // A call shows that it is never answered only once it has itself waited for the patience.
    OptionalLong oldest = clients.stream().flatMapToLong(LiveClient::waitsSince).min();
    if (oldest.isPresent()) {
      if (run.now() - oldest.getAsLong() > patience + RETRY_NANOS || quiet > 3 * patience) {
        giveUp(patience);
      }
    } else if (phase == Phase.CONTENDING && probe.hasNext()) {
      phase = Phase.ASKING_ALONE;
      clients.stream().filter(client -> client.open == null).forEach(LiveClient::cancel);
    } else if (phase == Phase.CONTENDING || clients.stream().noneMatch(LiveClient::isBusy)) {
      giveUp(patience);
    }
  }

  private void askAlone(long patience) {
    RefusalProbe.Request request = probe.next(run.now(), patience, false);
    if (request != null) {
      LiveClient client = clients.get(request.process());
      List<Invocation> calls = client.loneCalls();
      // Of several locks or modes, clients ask alone for the one that was refused last.
      Invocation call =
          lastRefused != null && calls.contains(lastRefused)
              ? lastRefused
              : calls.stream().findFirst().orElse(null);
      if (call != null) {
        client.later(request.time() - run.now(), () -> client.send(call));
      }
    } else if (probe.ending().patience() == null) {
      giveUp(patience);
    } else {
      // All were refused. Any final calls are still to be made.
      phase = Phase.CONTENDING;
    }
  }

  private void takePermit(long patience) {
    if (!permits.hasNext()) {
      run.stop(permits.ending());
      return;
    }
    PermitProbe.Request request = permits.next(run.now(), patience, false);
    LiveClient client = clients.get(request.process());
    client.later(
        request.time() - run.now(),
        () -> client.send(workload.next(client.memory).get(request.choice())));
  }

  private void giveUp(long patience) {
    run.stop(
        tally.longestLease() > MAX_AWAITED_LEASE_NANOS
            ? Ending.UNSETTLED
            : Ending.gaveUp(run.now(), patience));
  }

  private final class LiveClient {
    private final int number;
    private C memory;
    private boolean up;
    private Deployment.@Nullable Call open;
    // The client's next call, or the timeout of its open one.
    private @Nullable Object scheduled;
    private long leaseEnd = Long.MAX_VALUE;
    private int finalCallsMade;

    LiveClient(int number) {
      this.number = number;
      this.memory = workload.newClient(number, load.clients());
    }

    List<Invocation> calls() {
      return workload.next(memory).stream().filter(deployment::canSend).toList();
    }

    List<Invocation> loneCalls() {
      return calls().stream().filter(workload::succeedsAlone).toList();
    }

    boolean isBusy() {
      return open != null || scheduled != null;
    }

    /** Whether the others may be waiting for it, or it waits for its turn to ask alone. */
    boolean excusesSilence() {
      return open == null
          && scheduled != null
          && (phase == Phase.ASKING_ALONE
              || phase == Phase.TAKING_PERMITS
              || workload.holds(memory));
    }

    /** The time of its open call, unless it is going to give that up. */
    LongStream waitsSince() {
      return open == null || scheduled != null ? LongStream.empty() : LongStream.of(open.time());
    }

    /** At a low rate, the last turns would come long after the load has ended. */
    void dropNeedlessTurn() {
      if (open == null && !workload.holds(memory) && !deployment.wantsCalls(number)) {
        cancel();
      }
    }

    boolean hasFinalCall() {
      memory = workload.afterCallsOfAll(memory, callsMade);
      return up && finalCallsMade < workload.finalCalls(memory).size();
    }

    void makeFinalCall() {
      if (hasFinalCall()) {
        send(workload.finalCalls(memory).get(finalCallsMade++));
      }
    }

    /** Half the calls follow the last at once, so that they race with what it set off. */
    void thinkAndCall(long after) {
      DurationRange pause = gap > 0 ? new DurationRange(0, 4 * gap) : load.think();
      long wait = random.nextBoolean() ? 0 : pause.draw(random);
      if (gap > 0) {
        nextTurn = Math.max(nextTurn, run.now()) + wait;
        wait = nextTurn - run.now();
      }
      later(after + wait, this::callNext);
    }

    void callNext() {
      memory = workload.afterCallsOfAll(memory, callsMade);
      List<Invocation> calls = calls();
      if (!calls.isEmpty() && (workload.holds(memory) || deployment.wantsCalls(number))) {
        send(calls.get(random.nextInt(calls.size())));
      }
    }

    @SuppressWarnings("ReferenceEquality") // Only this very call may be answered.
    void send(Invocation invocation) {
      // A client does nothing with a lock past its lease, however late this machine runs the task.
      long time = Math.min(run.now(), leaseEnd);
      var call =
          new Deployment.Call(
              number, invocation, time, workload.holds(memory), phase == Phase.FINAL_CALLS);
      leaseEnd = Long.MAX_VALUE;
      open = call;
      if (!call.isFinal()) {
        callsMade++;
        probe.onCalled();
      }
      // A call that is made alone never times out, so that a service that has stopped leaves it
      // open.
      if (phase != Phase.ASKING_ALONE && workload.timeout().isPresent()) {
        long limit = Math.max(workload.timeout().orElseThrow().toNanos(), load.leastTimeout());
        // A final call has only the one chance.
        long wait = call.isFinal() ? Math.max(limit, load.patience() / 2) : limit;
        later(wait, () -> timeOut(call, wait));
      }
      deployment.send(
          call,
          end -> {
            if (open == call) {
              complete(call, end);
            }
          });
    }

    private void timeOut(Deployment.Call call, long nanos) {
      if (call.isFinal()) {
        // Each further one would take as long.
        finalCallsMade = Integer.MAX_VALUE;
      }
      complete(call, Completion.info("no answer within " + Durations.format(nanos)));
    }

    private void complete(Deployment.Call call, Completion answer) {
      long now = run.now();
      memory = workload.after(memory, call.invocation(), answer.outcome(), answer.result());
      open = null;
      cancel();
      Long lease = answer.lease();
      long left = lease == null ? Long.MAX_VALUE : lease - (now - call.time());
      // The client never holds a grant that comes too late, but it releases it all the same.
      Completion end =
          left > 0
              ? answer
              : new Completion(
                  EventType.FAIL,
                  null,
                  null,
                  lease,
                  "a lease of " + lease + " ns, which had run out when it arrived");
      tally.count(call.invocation(), end, now);
      deployment.ended(call, end, now);
      boolean refused =
          answer.outcome() != EventType.OK && workload.succeedsAlone(call.invocation());
      if (answer.outcome() == EventType.OK) {
        onServed(lease != null);
      } else if (refused && !call.isFinal()) {
        lastRefused = call.invocation();
        probe.onRefused(now);
      }
      if (phase == Phase.FINAL_CALLS) {
        quietSince = stopwatch.nanos();
        makeFinalCall();
      } else if (phase == Phase.TAKING_PERMITS && lease == null) {
        onPermitAnswer();
      } else if (workload.holds(memory)) {
        releasePermits();
        hold(now, lease == null ? null : Math.max(0, Math.min(left, load.longestHold())));
      } else if (phase == Phase.CONTENDING) {
        thinkAndCall(refused || end.outcome() == EventType.INFO ? RETRY_NANOS : 0);
      }
    }

    private void onPermitAnswer() {
      if (!workload.holds(memory)) {
        permits.onRefused();
      } else if (permits.onGranted(number)) {
        releasePermits();
      }
    }

    private void releasePermits() {
      if (phase == Phase.TAKING_PERMITS) {
        phase = Phase.CONTENDING;
        permits.end().forEach(holder -> clients.get(holder).hold(run.now(), null));
      }
    }

    private void onServed(boolean leased) {
      quietSince = stopwatch.nanos();
      if (phase != Phase.FINAL_CALLS) {
        probe.onServed(workload.holds(memory), leased);
      }
      if (phase == Phase.ASKING_ALONE) {
        phase = Phase.CONTENDING;
        clients.stream()
            .filter(client -> client.up && !client.isBusy())
            .forEach(client -> client.thinkAndCall(0));
      }
    }

    /** Holds for a while, and for no longer than what is left of a lease. */
    private void hold(long now, @Nullable Long left) {
      long hold = load.hold().draw(random);
      if (left != null) {
        leaseEnd = now + left;
        // Only a hold that uses all of its lease shows a system that ends it early.
        hold = random.nextDouble() < SHARE_OF_WHOLE_LEASES ? left : Math.min(left, hold);
      }
      later(hold, this::callNext);
    }

    Deployment.@Nullable Call crash() {
      if (open != null) {
        memory = workload.after(memory, open.invocation(), EventType.INFO, null);
      } else if (leaseEnd < run.now()) {
        // The hold has ended with its lease, though the task that says so is late.
        callNext();
      }
      Deployment.Call unanswered = open;
      memory = workload.afterCrash(memory);
      open = null;
      up = false;
      leaseEnd = Long.MAX_VALUE;
      cancel();
      return unanswered;
    }

    /** Schedules a task in place of any other. */
    void later(long delay, Runnable task) {
      Object own = new Object();
      scheduled = own;
      run.at(
          run.now() + delay,
          () -> {
            if (own.equals(scheduled)) {
              cancel();
              task.run();
            }
          });
    }

    void cancel() {
      scheduled = null;
    }
  }
}
