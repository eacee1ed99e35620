package dev.beforehand.faults.exec;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.live.EventLoop;
import dev.beforehand.faults.live.RunTimer;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Makes one run of a program. The clients start once all nodes have answered init. The plan and the
 * run's duration start with the first call that succeeds, so a slow first election costs neither.
 * All state is used under one lock. A message is routed by the thread that read it, which is faster
 * than handing it to another.
 */
public final class ExecCoordinator {
  static final long TICK_NANOS = 50 * Durations.MILLISECOND;

  private static final long MAX_HELD_BYTES = 256 << 20;
  private static final int MAX_HELD_MESSAGES = 1_000_000;
  private static final long MAX_AWAITED_LEASE_NANOS = 60 * Durations.SECOND;

  private final ExecSettings settings;
  private final List<Fault> plan;
  private final long origin = System.nanoTime();
  private final CompletableFuture<Ending> end = new CompletableFuture<>();
  private final EventLoop loop = new EventLoop("timer", end::completeExceptionally);
  // Fair, so that a node which floods cannot keep the timers out.
  private final Lock lock = new ReentrantLock(true);
  private final RunTimer timer = new LoopTimer();
  private final CallTally tally = new CallTally();
  private final Map<String, ExecClient<?>> clients = new LinkedHashMap<>();
  private final ExecRecorder recorder;
  private final ExecCluster cluster;
  private final MessageRouter router;
  private final MaelstromServices services;
  private final ExecFaultInjector injector;
  private boolean clientsStarted;
  private boolean planStarted;
  private long loadEnd = Long.MAX_VALUE;
  private long lastSuccess = -1;
  private long quietNanos;
  private volatile boolean abandoned;

  private ExecCoordinator(ExecSettings settings, List<Fault> plan, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    this.settings = settings;
    this.plan = plan;
    this.recorder = new ExecRecorder(settings.nodes());
    this.cluster = new ExecCluster(settings, timer, recorder, this::locked, new NodeListener());
    this.router = new MessageRouter(timer, random.split(), cluster::deliver, recorder::add);
    this.services = new MaelstromServices(random.split());
    this.injector =
        new ExecFaultInjector(
            timer, cluster, recorder, node -> clientsOf(node).forEach(ExecClient::onCrash));
    ExecClient.Surroundings shared =
        new ExecClient.Surroundings(settings, timer, recorder, tally, cluster, this::wantsCalls);
    int count = settings.nodes() * ExecClient.perNode(settings.workload());
    for (int number = 0; number < count; number++) {
      ExecClient<?> client =
          new ExecClient<>(settings.workload(), number, count, shared, random.split());
      clients.put(client.id, client);
    }
  }

  /**
   * Starts the nodes, runs them under a plan, and kills them.
   *
   * @param seed the source of the clients' pace and calls, and of the router's draws
   * @throws CancellationException if the thread is interrupted
   */
  public static ExecRun run(ExecSettings settings, List<Fault> plan, long seed, Header header) {
    return new ExecCoordinator(settings, plan, seed).run(header);
  }

  private ExecRun run(Header header) {
    Thread atExit = new Thread(this::abandon, "beforehand-exit");
    Runtime.getRuntime().addShutdownHook(atExit);
    Ending ending;
    try (cluster;
        loop) {
      locked(this::begin);
      ending = await();
      // The task that ended the run may still be under way. No later one runs.
      locked(() -> {});
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(atExit);
      } catch (IllegalStateException e) {
        // The JVM is ending.
      }
    }
    Long patience = ending.patience();
    return new ExecRun(
        recorder.history(header, ending),
        tally.whyUntested(),
        patience == null ? null : tally.describeOutage(patience),
        recorder.whyUnstamped(),
        cluster.stderr());
  }

  /** On Ctrl-C. The run never ends, so that nothing is reported of nodes that were killed. */
  private void abandon() {
    abandoned = true;
    cluster.close();
  }

  private Ending await() {
    try {
      return end.get();
    } catch (InterruptedException e) {
      end.cancel(false);
      Thread.currentThread().interrupt();
      throw new CancellationException("the run was interrupted");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  private void begin() {
    for (int node = 0; node < settings.nodes(); node++) {
      cluster.start(node);
    }
    tick();
  }

  private void route(int from, NodeMessage message) {
    cluster.heard(from, message);
    int to = cluster.indexOf(message.dest());
    ExecClient<?> client = clients.get(message.dest());
    if (to >= 0) {
      String id = recorder.sent(from, message, timer.now());
      router.send(new MessageRouter.Packet(from, to, id, message.type(), cluster.line(message)));
      if (router.heldBytes() > MAX_HELD_BYTES || router.heldPackets() > MAX_HELD_MESSAGES) {
        throw new BadOutputException("floods a link that a fault has slowed. The last", message);
      }
    } else if (client != null) {
      client.receive(from, message);
      startPlanOnceServed();
    } else if (message.dest().equals(ExecCluster.INIT_CLIENT)) {
      if (cluster.initialized(from, message)) {
        onReady(from);
      }
    } else if (MaelstromServices.NAMES.contains(message.dest())) {
      // What passes through a service is no message between nodes, and carries no stamp.
      recorder.compareInRealTime();
      answer(from, services.answer(message));
    } else {
      throw new BadOutputException(
          "sent a message to something that is no node, client or service", message);
    }
  }

  /** A node may pass a client's request on to a service, which then answers the client. */
  private void answer(int asker, NodeMessage answer) {
    ExecClient<?> client = clients.get(answer.dest());
    int node = cluster.indexOf(answer.dest());
    if (client != null) {
      client.receive(asker, answer);
      startPlanOnceServed();
    } else {
      cluster.write(node >= 0 ? node : asker, answer);
    }
  }

  private void onReady(int node) {
    injector.onReady(node);
    if (clientsStarted) {
      clientsOf(node).forEach(ExecClient::start);
    } else if (cluster.allReady()) {
      clientsStarted = true;
      clients.values().forEach(ExecClient::start);
    }
  }

  private void startPlanOnceServed() {
    if (!planStarted && tally.lastSuccess() >= 0) {
      planStarted = true;
      long now = timer.now();
      loadEnd = now + settings.duration().toNanos();
      List<Fault> timed =
          plan.stream()
              .map(fault -> fault.during(now + fault.startNanos(), fault.durationNanos()))
              .toList();
      router.follow(timed);
      injector.follow(timed);
    }
  }

  /**
   * The clients go on past the run's duration until one is served after that and after the last
   * fault, so nodes that began to refuse late do not pass. They also go on for a while if too
   * little has succeeded to test anything.
   */
  private boolean wantsCalls() {
    long overtime = timer.now() - loadEnd;
    return tally.lastSuccess() < Math.max(loadEnd, injector.healed())
        || (overtime < settings.patience().toNanos() && tally.whyUntested() != null);
  }

  /**
   * Ends the run when it is over. It counts ticks and not time, so a machine that is slow or
   * suspended cannot make the nodes seem stuck.
   */
  private void tick() {
    cluster.checkNodes(TICK_NANOS);
    boolean holding = clients.values().stream().anyMatch(ExecClient::isHolding);
    boolean quiet =
        clientsStarted
            && !holding
            && injector.healed() <= timer.now()
            && lastSuccess == tally.lastSuccess();
    lastSuccess = tally.lastSuccess();
    quietNanos = quiet ? quietNanos + TICK_NANOS : 0;
    // The lock of a holder that crashed is free only once its lease has run out.
    long lease = Math.min(tally.longestLease(), MAX_AWAITED_LEASE_NANOS);
    long patience = settings.patience().toNanos() + lease;
    if (!wantsCalls() && !holding && clients.values().stream().noneMatch(ExecClient::isWaiting)) {
      end.complete(Ending.SETTLED);
    } else if (quietNanos > patience + ExecClient.MAX_PAUSE_NANOS) {
      end.complete(
          lease < tally.longestLease() ? Ending.UNSETTLED : Ending.gaveUp(timer.now(), patience));
    } else {
      timer.at(timer.now() + TICK_NANOS, this::tick);
    }
  }

  private Stream<ExecClient<?>> clientsOf(int node) {
    return clients.values().stream().filter(client -> client.node == node);
  }

  /** Runs a task under the lock, unless the run is over. */
  private void locked(Runnable task) {
    lock.lock();
    try {
      if (!end.isDone() && !abandoned) {
        task.run();
      }
    } catch (RuntimeException | Error e) {
      end.completeExceptionally(e);
    } finally {
      lock.unlock();
    }
  }

  private final class NodeListener implements ExecNode.Listener {
    @Override
    public void onMessage(ExecNode node, NodeMessage message) {
      route(node.index, message);
    }

    @Override
    public void onFailure(ExecNode node, String deed) {
      end.complete(Ending.failed(ExecNode.name(node.index) + " " + deed));
    }
  }

  private final class LoopTimer implements RunTimer {
    @Override
    public long now() {
      return System.nanoTime() - origin;
    }

    @Override
    public void at(long time, Runnable task) {
      loop.at(origin + time, () -> locked(task));
    }
  }
}
