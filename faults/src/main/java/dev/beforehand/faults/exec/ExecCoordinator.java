package dev.beforehand.faults.exec;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.Deployment;
import dev.beforehand.faults.live.ExitHook;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.live.LiveRun;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one run of a program. The clients start once all nodes have answered init. The plan and the
 * run's duration start with the first call that succeeds, so a slow first election costs neither.
 */
public final class ExecCoordinator implements Deployment {
  private static final long CHECK_NANOS = 50 * Durations.MILLISECOND;
  private static final long MAX_HELD_BYTES = 256 << 20;
  private static final int MAX_HELD_MESSAGES = 1_000_000;
  private static final DurationRange THINK = new DurationRange(0, 100 * Durations.MILLISECOND);
  private static final DurationRange HOLD =
      new DurationRange(Durations.MILLISECOND, 20 * Durations.MILLISECOND);

  private final ExecSettings settings;
  private final List<Fault> plan;
  private final LiveRun run = new LiveRun(System.nanoTime());
  private final List<ExecClient> connections;
  private final Map<String, ExecClient> byId = new HashMap<>();
  private final LiveClients<?> clients;
  private final ExecRecorder recorder;
  private final FaultTracker faults;
  private final ExecCluster cluster;
  private final MessageRouter router;
  private final MaelstromServices services;
  // For each node that is restarting, what completes when it has answered init again.
  private final Map<Integer, CompletableFuture<Boolean>> returning = new ConcurrentHashMap<>();
  private final boolean converges;
  private boolean clientsStarted;
  private long loadEnd = Long.MAX_VALUE;

  private ExecCoordinator(ExecSettings settings, List<Fault> plan, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    this.settings = settings;
    this.plan = plan;
    this.recorder = new ExecRecorder(settings.nodes());
    this.faults = new FaultTracker(run::now, recorder::add);
    int count = settings.nodes() * settings.clientsPerNode();
    long duration = settings.duration().toNanos();
    var load =
        new LiveClients.Load(
            count,
            THINK,
            HOLD,
            duration / 4,
            settings.leastTimeoutNanos(),
            settings.patience().toNanos(),
            settings.rate());
    this.converges = settings.converges();
    this.clients = new LiveClients<>(run, this, settings.workload(), load, random.split());
    this.cluster = new ExecCluster(settings, run, recorder, run, new NodeListener());
    this.router =
        new MessageRouter(
            run, random.split(), settings.latency().toNanos(), cluster::deliver, recorder::add);
    this.services = new MaelstromServices(random.split());
    this.connections =
        IntStream.range(0, count)
            .mapToObj(number -> new ExecClient(number, settings, run, recorder, cluster))
            .toList();
    connections.forEach(client -> byId.put(client.id, client));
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
    ExitHook atExit = new ExitHook(this::abandon);
    Ending ending;
    try (cluster;
        run) {
      run.execute(() -> IntStream.range(0, settings.nodes()).forEach(cluster::start));
      run.execute(this::checkNodes);
      ending = run.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the run was interrupted");
    } finally {
      returning.values().forEach(back -> back.complete(false));
      atExit.withdraw();
    }
    faults.inForce().forEach(FaultTracker.InjectedFault::end);
    router.end();
    Long patience = ending.patience();
    return new ExecRun(
        recorder.history(header, ending),
        whyUntested(),
        patience == null ? null : clients.tally().describeOutage(patience),
        recorder.whyUnstamped(),
        router.messages(),
        cluster.stderr());
  }

  private @Nullable String whyUntested() {
    return clients.tally().whyUntested(clients.ranOutOfCalls());
  }

  private void abandon() {
    run.abandon();
    cluster.close();
  }

  /**
   * It counts checks and not time, so a machine that is suspended cannot make a node seem silent.
   */
  private void checkNodes() {
    cluster.checkNodes(CHECK_NANOS);
    run.at(run.now() + CHECK_NANOS, this::checkNodes);
  }

  private void route(int from, NodeMessage message) {
    cluster.heard(from, message);
    int to = cluster.indexOf(message.dest());
    ExecClient client = byId.get(message.dest());
    if (to >= 0) {
      String id = recorder.sent(from, message, run.now());
      router.send(new MessageRouter.Packet(from, to, id, message.type(), cluster.line(message)));
      if (router.heldBytes() > MAX_HELD_BYTES || router.heldPackets() > MAX_HELD_MESSAGES) {
        throw new BadOutputException("floods a link that a fault has slowed. The last", message);
      }
    } else if (client != null) {
      client.receive(from, message, clients.tally());
    } else if (message.dest().equals(ExecCluster.INIT_CLIENT)) {
      if (cluster.initialized(from, message)) {
        onReady(from);
      }
    } else if (MaelstromServices.NAMES.contains(message.dest())) {
      // What passes through a service is no message between nodes, and carries no stamp.
      recorder.compareInRealTime();
      askService(from, message);
    } else {
      throw new BadOutputException(
          "sent a message to something that is no node, client or service", message);
    }
  }

  /** An answer is lost if the node that asked has crashed meanwhile. */
  private void askService(int node, NodeMessage request) {
    BooleanSupplier isStillUp = cluster.survives(node);
    router.carry(
        node,
        settings.nodes(),
        () -> {
          NodeMessage reply = services.answer(request);
          router.carry(
              settings.nodes(),
              node,
              () -> {
                try {
                  if (isStillUp.getAsBoolean()) {
                    answer(node, reply);
                  }
                } catch (BadOutputException e) {
                  blame(node, String.valueOf(e.getMessage()));
                }
              });
        });
  }

  private void blame(int node, String deed) {
    run.stop(Ending.failed(ExecNode.name(node) + " " + deed));
  }

  /** A node may pass a client's request on to a service, which then answers the client. */
  private void answer(int asker, NodeMessage answer) {
    ExecClient client = byId.get(answer.dest());
    int node = cluster.indexOf(answer.dest());
    if (client != null) {
      client.receive(asker, answer, clients.tally());
    } else {
      cluster.write(node >= 0 ? node : asker, answer);
    }
  }

  private void onReady(int node) {
    if (clientsStarted) {
      clientsOf(node).forEach(clients::start);
      requireNonNull(returning.remove(node)).complete(true);
    } else if (cluster.allReady()) {
      clientsStarted = true;
      IntStream.range(0, connections.size()).forEach(clients::start);
    }
  }

  private IntStream clientsOf(int node) {
    return IntStream.range(0, connections.size())
        .filter(client -> connections.get(client).node == node);
  }

  /**
   * The clients go on past the run's duration until one is served after that and after the last
   * fault, so nodes that began to refuse late do not pass. They also go on for a while if too
   * little has succeeded to test anything. Nodes that are to converge get no calls that would help
   * them after a late fault.
   */
  @Override
  public boolean wantsCalls(int client) {
    return clients.tally().lastSuccess() < (converges ? loadEnd : Math.max(loadEnd, run.healedAt()))
        || (run.now() - loadEnd < settings.patience().toNanos() && whyUntested() != null);
  }

  @Override
  public boolean canSend(Invocation call) {
    return settings.workload().wire().canSend(call);
  }

  @Override
  public void send(Call call, Consumer<Completion> done) {
    connections.get(call.client()).send(call, done);
  }

  @Override
  public void ended(Call call, Completion end, long time) {
    connections.get(call.client()).ended(call.invocation(), end, time);
    if (loadEnd == Long.MAX_VALUE && end.outcome() == EventType.OK && !call.isFinal()) {
      loadEnd = time + settings.duration().toNanos();
      router.follow(
          plan.stream()
              .map(fault -> fault.during(time + fault.startNanos(), fault.durationNanos()))
              .toList());
      // A message that is sent at a fault's end is held back for its amount longer.
      run.follow(
          plan.stream()
              .map(
                  fault -> fault.during(fault.startNanos(), fault.durationNanos() + fault.amount()))
              .toList(),
          this,
          () -> {});
    }
  }

  /** Pauses and kills nodes. The router applies and records the faults on links. */
  @Override
  public FaultTracker.InjectedFault begin(Fault fault) {
    CompletableFuture<Boolean> restart = returning.get(fault.process());
    if (fault.kind() == FaultKind.CRASH && restart != null) {
      restart.join();
    }
    return run.call(
        () -> {
          int node = fault.process();
          boolean kills = fault.kind() == FaultKind.CRASH || fault.kind() == FaultKind.RESTART;
          if (kills && cluster.isUp(node) && !returning.containsKey(node)) {
            return kill(node, fault.kind());
          }
          var injected =
              faults.begin(
                  fault.kind(),
                  null,
                  run.now(),
                  (since, until) -> fault.applied(since, until, ExecNode::name));
          Runnable resume = fault.kind() == FaultKind.PAUSE ? cluster.pause(node) : null;
          return resume == null ? injected : injected.record().onHeal(() -> run.execute(resume));
        });
  }

  private FaultTracker.InjectedFault kill(int node, FaultKind kind) {
    clientsOf(node).forEach(client -> connections.get(client).onCrash(clients.crash(client)));
    // The earliest that it can have died, so that no hold is made longer than it was.
    long time = run.now();
    recorder.crashed(node, time);
    cluster.kill(node);
    String name = ExecNode.name(node);
    CompletableFuture<Boolean> back = new CompletableFuture<>();
    FaultTracker.Description description =
        (since, until) ->
            back.getNow(false)
                ? new AppliedFault(
                    kind.toString(),
                    List.of(name),
                    null,
                    since,
                    until,
                    name + " crashed and restarted")
                : new AppliedFault(
                    kind.toString(), List.of(name), null, since, null, name + " crashed");
    var injected = faults.begin(kind, null, time, description).record();
    if (kind == FaultKind.RESTART) {
      returning.put(node, back);
      injected.onHeal(() -> run.execute(() -> restart(node))).onHeal(back::join);
    }
    return injected;
  }

  private void restart(int node) {
    recorder.restarted(node, run.now());
    cluster.start(node);
  }

  private final class NodeListener implements ExecNode.Listener {
    @Override
    public void onMessage(ExecNode node, NodeMessage message) {
      route(node.index, message);
    }

    @Override
    public void onFailure(ExecNode node, String deed) {
      blame(node.index, deed);
    }
  }
}
