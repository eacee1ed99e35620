package dev.beforehand.faults.run;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.MessageLabels;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the clients of a workload. It decides when each one calls and what, when it gives up, has a
 * local event or sends an application message, and asks the runtime to schedule that move.
 */
public final class ClientDriver {
  /** The runtime's way to make a client's move at a later time. */
  public interface MoveScheduler {
    /** Schedules a move of a client. */
    ScheduledMove schedule(Move move, long time);
  }

  /** A move that has been scheduled and not yet made. */
  public interface ScheduledMove {

    void cancel();
  }

  private static final int UNDECIDED = -1;

  private final LoadSettings settings;
  private final Workload<?> workload;
  // A copy of what each process knows of its client, which follows from the effects.
  private final Client[] clients;
  // How long the clients of this run wait for an answer, or 0 for ever.
  private final long timeout;
  private final MoveScheduler scheduler;
  private final SplittableRandom random;
  private final int[] requestsLeft;
  // The place of the call that each client prefers, if the workload offers so many.
  private final int[] favourites;
  // Each client's coming call or timeout.
  private final @Nullable ScheduledMove[] next;
  private final boolean[] thinking;
  private final boolean[] waiting;
  private final boolean[] withheld;
  private final long[] leaseEnds;
  private final RefusalProbe probe;
  private final PermitProbe permits;
  private final boolean[] down;
  private final int[] finalCallsMade;
  private boolean finishing;
  private @Nullable Invocation lastRefused;
  private long lastActive;

  public ClientDriver(
      Scenario scenario, Traits traits, MoveScheduler scheduler, SplittableRandom random) {
    int nodes = scenario.nodes();
    this.settings = scenario.load();
    this.scheduler = scheduler;
    this.random = random;
    this.requestsLeft = new int[nodes];
    this.favourites = new int[nodes];
    Arrays.fill(favourites, UNDECIDED);
    this.next = new ScheduledMove[nodes];
    this.thinking = new boolean[nodes];
    this.waiting = new boolean[nodes];
    this.withheld = new boolean[nodes];
    this.down = new boolean[nodes];
    this.finalCallsMade = new int[nodes];
    this.leaseEnds = new long[nodes];
    Arrays.fill(leaseEnds, Long.MAX_VALUE);
    this.workload = traits.workload();
    this.clients = new Client[nodes];
    try {
      Arrays.setAll(clients, process -> traits.newClient(process, nodes));
    } catch (RuntimeException e) {
      throw new InputException("the workload cannot start a client: it threw " + e);
    }
    // A timeout would hide a call that is never answered, so in half the runs clients wait on.
    this.timeout =
        workload.timeout().filter(any -> random.nextBoolean()).map(Duration::toNanos).orElse(0L);
    long gap = 4 * scenario.latency().maxNanos() + Durations.MILLISECOND;
    this.probe =
        new RefusalProbe(
            nodes,
            gap,
            random,
            process ->
                settings.requestsOf(process, nodes) > 0
                    && clients[process].loneChoice(workload) >= 0);
    Arrays.setAll(requestsLeft, process -> settings.requestsOf(process, nodes));
    List<Integer> contenders =
        IntStream.range(traits.firstClient(nodes), nodes)
            .filter(process -> requestsLeft[process] > 0)
            .boxed()
            .toList();
    this.permits = new PermitProbe(workload, contenders, gap, random);
  }

  /** Schedules each client's first request. */
  public void start() {
    for (int process = 0; process < next.length; process++) {
      goOn(process, settings.startNanos());
    }
  }

  /** Reacts to what a process did. */
  public void observe(int process, Effect effect, long time) {
    probe.observe(process, effect, time);
    if (effect instanceof Effect.Receive receipt) {

      // A request that is caused by a message is what tests the order of grants.
      if (receipt.message() == MessageLabels.Application.APP
          && thinking[process]
          && random.nextBoolean()) {
        wake(process, time);
      }
    } else if (effect instanceof Effect.Invoke call) {
      invoked(process, call, time);
    } else if (effect instanceof Effect.Ok ok) {
      leaseEnds[process] = leaseEnd(ok.leaseNanos(), time);
      if (ok.leaseNanos() != null) {
        releasePermits(time);
      }
      completed(process, EventType.OK, ok.value(), time);
    } else if (effect instanceof Effect.Fail) {
      completed(process, EventType.FAIL, null, time);
    } else if (effect instanceof Effect.Info) {
      completed(process, EventType.INFO, null, time);
    } else if (effect instanceof Effect.Restart) {
      down[process] = false;
      goOn(process, time);
    } else if (effect instanceof Effect.Crash) {
      releasePermits(time);
      down[process] = true;
      clients[process] = clients[process].crash(workload);
      withheld[process] = false;
      stopWaiting(process, time);
      cancel(process);
    }
  }

  private void completed(int process, EventType outcome, @Nullable Object result, long time) {
    Invocation call = requireNonNull(clients[process].open()).invocation();
    clients[process] = clients[process].complete(workload, outcome, result);
    if (permits.isActive()) {
      onPermitAnswer(process, outcome == EventType.OK, time);
      return;
    }
    if (outcome == EventType.OK) {
      probe.onServed(clients[process].holds());
    } else if (workload.succeedsAlone(call) && !finishing) {
      lastRefused = call;
      probe.onRefused(time);
    }
    cancel(process);
    goOn(process, time);
  }

  private void onPermitAnswer(int process, boolean granted, long time) {
    stopWaiting(process, time);
    lastActive = time;
    if (!granted) {
      permits.onRefused();
    } else if (permits.onGranted(process)) {
      releasePermits(time);
    }
  }

  private void releasePermits(long time) {
    permits.end().forEach(holder -> goOn(holder, time));
  }

  /** Schedules the next call of a client that waits for nothing. */
  private void goOn(int process, long time) {
    stopWaiting(process, time);
    lastActive = time;
    if (clients[process].holds()) {
      long until = Math.min(time + settings.drawHold(random), leaseEnds[process]);
      scheduleCall(process, Kind.RELEASE, Math.max(time, until));
    } else {
      think(process, time);
    }
  }

  /**
   * A holder may use all of its lease and no more. A microsecond is left for clocks that run a few
   * nanoseconds ahead.
   */
  private static long leaseEnd(@Nullable Long left, long time) {
    return left == null
        ? Long.MAX_VALUE
        : time
            + Math.min(
                Math.max(left, Durations.MICROSECOND) - Durations.MICROSECOND,
                Long.MAX_VALUE - time);
  }

  private void stopWaiting(int process, long time) {
    if (waiting[process]) {
      waiting[process] = false;
      for (int other = 0; other < withheld.length; other++) {
        if (withheld[other]) {
          withheld[other] = false;
          think(other, time);
        }
      }
    }
  }

  /** Makes a client that is thinking request now. */
  public void wake(int process, long time) {
    if (thinking[process] && !probe.hasBegun() && !permits.isActive()) {
      scheduleCall(process, Kind.REQUEST, time);
    }
  }

  /** Takes back a request that is due, until some waiting client has been answered. */
  public void withhold(int process) {
    cancel(process);
    withheld[process] = true;
  }

  /** The latest that the client may make its coming call. */
  public long deadline(int process) {
    return thinking[process] ? Long.MAX_VALUE : leaseEnds[process];
  }

  /**
   * Once the load is done and the faults have healed, schedules the next request of the {@link
   * RefusalProbe} or else the {@link PermitProbe}, if there is one.
   *
   * @param patience how long the lock may need to become free
   * @param varies whether the lock's answer may change with time although no timer fires
   */
  public boolean askAlone(long time, long patience, boolean varies) {
    RefusalProbe.Request request = probe.next(time, patience, varies);
    if (request != null) {
      int process = request.process();
      scheduleNext(Move.between(Kind.REQUEST, process, 0, loneChoice(process)), request.time());
    } else if (wantsPermits()) {
      PermitProbe.Request next = permits.next(time, patience, varies);
      scheduleNext(Move.between(Kind.REQUEST, next.process(), 0, next.choice()), next.time());
      return true;
    }
    return request != null;
  }

  /** A lock that refuses everyone has no permits to count. */
  private boolean wantsPermits() {
    return permits.hasNext() && probe.ending().patience() == null;
  }

  /** Of several locks or modes, clients ask alone for the one that was refused last. */
  private int loneChoice(int process) {
    int refused = lastRefused == null ? -1 : clients[process].next().indexOf(lastRefused);
    return refused >= 0 ? refused : clients[process].loneChoice(workload);
  }

  /** Whether {@link #askAlone} has more to do. */
  public boolean wantsToAskAlone() {
    return probe.hasNext() || wantsPermits();
  }

  /** Whether all other calls have ended, and some live client has a final call left to make. */
  public boolean wantsFinalCall() {
    return isDone() && !wantsToAskAlone() && nextFinalClient() < clients.length;
  }

  private int nextFinalClient() {
    int process = 0;
    while (process < clients.length
        && (down[process]
            || finalCallsMade[process] >= clients[process].finalCalls(workload).size())) {
      process++;
    }
    return process;
  }

  /**
   * Schedules the next final call, at a time when the faults have healed. The clients take turns.
   *
   * @param convergence how long the system gets to converge before the first of these calls
   */
  public void makeFinalCall(long time, long convergence) {
    int process = nextFinalClient();
    scheduleNext(
        Move.between(Kind.FINAL_CALL, process, 0, finalCallsMade[process]++),
        time + (finishing ? Durations.MILLISECOND : convergence));
    finishing = true;
  }

  /** Whether the final calls have begun. */
  public boolean isFinishing() {
    return finishing;
  }

  /** The ending of a run in which nothing more is obliged to happen. */
  public Ending settled() {
    return permits.isActive() ? permits.ending() : probe.ending();
  }

  /** Whether a step with these effects, which is yet to be observed, is an idle client's call. */
  public boolean isRequest(int process, List<Effect> effects) {
    return !effects.isEmpty()
        && effects.get(0) instanceof Effect.Invoke call
        && !call.isFinal()
        && !clients[process].holds();
  }

  /** How many requests of the load the client has yet to make. */
  public int requestsLeft(int process) {
    return requestsLeft[process];
  }

  /** Leaves each client at most so many requests to make. */
  public void limitRequests(int most) {
    Arrays.setAll(requestsLeft, process -> Math.min(most, requestsLeft[process]));
  }

  /** Whether no client waits for an answer, or is going to make more requests than these. */
  public boolean isDoneExceptFor(int requests) {
    for (int process = 0; process < next.length; process++) {
      if (waiting[process]
          || (requestsLeft[process] > requests && (next[process] != null || down[process]))) {
        return false;
      }
    }
    return true;
  }

  /** The places of the reads among the calls that the client may make next. */
  public List<Integer> reads(int process) {
    List<Invocation> calls = clients[process].next();
    return IntStream.range(0, calls.size())
        .filter(choice -> workload.isRead(calls.get(choice)))
        .boxed()
        .toList();
  }

  /** Counts a request that is about to be made. A process that starts as the holder makes none. */
  public void countRequest(int process) {
    requestsLeft[process]--;
  }

  private void invoked(int process, Effect.Invoke call, long time) {
    cancel(process);
    waiting[process] = true;
    clients[process] =
        clients[process].call(process, new Invocation(call.f(), call.key(), call.argument()));
    lastActive = time;
    if (probe.hasBegun() || permits.isActive() || finishing) {
      return;
    }
    // The last call never times out, so that a service that has stopped leaves a client waiting.
    if (timeout > 0 && requestsLeft[process] > 0) {
      scheduleNext(Move.of(Kind.GIVE_UP, process), time + timeout);
    }
    if (random.nextDouble() < settings.localRate()) {
      scheduler.schedule(Move.of(Kind.LOCAL, process), time + settings.hold().draw(random));
    }
    if (random.nextDouble() < settings.tellRate()) {
      int nodes = next.length;
      scheduler.schedule(
          Move.between(Kind.TELL, process, (process + 1 + random.nextInt(nodes - 1)) % nodes, 0),
          time);
    }
  }

  private void think(int process, long time) {
    if (requestsLeft[process] > 0 && !clients[process].next().isEmpty()) {
      scheduleCall(process, Kind.REQUEST, time + settings.drawThink(random));
    }
  }

  private void scheduleCall(int process, Kind kind, long time) {
    int calls = clients[process].next().size();
    scheduleNext(Move.between(kind, process, 0, calls > 1 ? drawChoice(process, calls) : 0), time);
  }

  /** Half the clients mostly make one call, so that some runs have steady readers or writers. */
  private int drawChoice(int process, int calls) {
    if (favourites[process] == UNDECIDED) {
      favourites[process] = random.nextBoolean() ? random.nextInt(calls) : Integer.MAX_VALUE;
    }
    return favourites[process] < calls && random.nextInt(4) > 0
        ? favourites[process]
        : random.nextInt(calls);
  }

  private void scheduleNext(Move move, long time) {
    int process = move.process();
    cancel(process);
    thinking[process] = move.kind() == Kind.REQUEST;
    next[process] = scheduler.schedule(move, time);
  }

  private void cancel(int process) {
    ScheduledMove coming = next[process];
    if (coming != null) {
      coming.cancel();
      next[process] = null;
      thinking[process] = false;
    }
  }

  /** When a client last called or was answered. */
  public long lastActive() {
    return lastActive;
  }

  /** Whether some client is still going to call or give up of its own accord. */
  public boolean hasScheduledCall() {
    for (ScheduledMove move : next) {
      if (move != null) {
        return true;
      }
    }
    return false;
  }

  /** Whether no client has a call to make or waits for an answer. */
  public boolean isDone() {
    return !hasScheduledCall() && !hasWaitingClient();
  }

  public boolean hasWaitingClient() {
    for (boolean waits : waiting) {
      if (waits) {
        return true;
      }
    }
    return false;
  }
}
