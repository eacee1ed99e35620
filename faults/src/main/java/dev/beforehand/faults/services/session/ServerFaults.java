package dev.beforehand.faults.services.session;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.locks.RestartHook;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Puts faults on the servers of one run and on the links between them, and records them. A fault on
 * a cluster lasts until the cluster is ready again, since calls may fail until then.
 */
public final class ServerFaults {
  /** The kind of the record that says that another server has become the primary. */
  public static final String FAILOVER = "failover";

  /** The kind of a fault that a script applies by its own means. */
  public static final String SCRIPTED = "scripted";

  private static final Duration LEAST_FOR_USERS_CODE = Duration.ofMinutes(2);

  private final ServiceSession<?> session;
  private final RunningServers servers;
  // The servers that a fault is on, once for each fault.
  private final List<Integer> struck = new CopyOnWriteArrayList<>();
  private final AtomicInteger inForce = new AtomicInteger();
  private volatile int lastPrimary = -1;

  private interface Undo {
    void run() throws InterruptedException;
  }

  ServerFaults(ServiceSession<?> session, RunningServers servers) {
    this.session = session;
    this.servers = servers;
  }

  /** Waits until the cluster is ready, and gives the number of its primary. */
  public int awaitReady() throws InterruptedException {
    servers.requireCluster().awaitReady();
    return awaitPrimary();
  }

  /** Waits until a server that no fault is on is the primary, and gives its number. */
  public int awaitPrimary() throws InterruptedException {
    int primary = servers.requireCluster().awaitPrimary(server -> !struck.contains(server));
    if (lastPrimary >= 0 && primary != lastPrimary) {
      long now = session.recorder.now();
      session.recorder.add(
          new AppliedFault(
              FAILOVER,
              List.of(),
              null,
              now,
              now,
              "server " + primary + " had taken over as the primary"));
    }
    lastPrimary = primary;
    return primary;
  }

  public FaultTracker.InjectedFault strike(int server, Failover.Loss how)
      throws InterruptedException {
    RunningCluster cluster = servers.requireCluster();
    if (inForce.get() == 0) {
      awaitPrimary();
    }
    String who = "server " + server + (server == lastPrimary ? ", the primary," : "");
    struck.add(server);
    return switch (how) {
      case PRIMARY_KILLED -> {
        var fault = beginOnCluster(FaultKind.RESTART, who + " was killed, and was down");
        cluster.steer("killing", server, ServerCluster.Member::kill);
        // What it has sent is lost with it, and nothing may reach whoever takes its port.
        List<Runnable> reopen = refuseClients(0, server);
        reopen.add(cluster.links.refuse((from, to) -> from == server || to == server));
        yield healedBy(
            fault,
            server,
            () -> {
              cluster.steer("starting", server, ServerCluster.Member::start);
              reopen.forEach(Runnable::run);
            });
      }
      case PRIMARY_PAUSED -> {
        var fault = beginOnCluster(FaultKind.PAUSE, who + " was paused");
        cluster.steer("pausing", server, ServerCluster.Member::pause);
        yield healedBy(
            fault, server, () -> cluster.steer("resuming", server, ServerCluster.Member::resume));
      }
      case PRIMARY_CUT_OFF ->
          healedBy(
              beginOnCluster(FaultKind.PARTITION, who + " was cut off from the other servers"),
              server,
              cluster.links.hold((from, to) -> from == server || to == server)::run);
    };
  }

  /** Holds back the traffic between the primary and its replicas, or closes its connections. */
  public FaultTracker.InjectedFault impairReplication(boolean closes) throws InterruptedException {
    RunningCluster cluster = servers.requireCluster();
    int primary = awaitPrimary();
    IntPredicate isReplica =
        server -> server == ClusterLinks.UNKNOWN || (server >= 0 && cluster.holdsData(server));
    ProxyGroup.LinkFilter replication =
        (from, to) ->
            (to == primary && isReplica.test(from)) || (from == primary && isReplica.test(to));
    String links = "the links between server " + primary + ", the primary, and its replicas were ";
    return closes
        ? healedBy(
            beginOnCluster(FaultKind.RESET, links + "closed"),
            -1,
            cluster.links.refuse(replication)::run)
        : healedBy(
            beginOnCluster(FaultKind.PARTITION, links + "stalled"),
            -1,
            cluster.links.hold(replication)::run);
  }

  /** Refuses the connections to a server of all clients but the first. */
  public FaultTracker.InjectedFault refuseRivals(int server) {
    var fault =
        begin(
            FaultKind.RESET,
            FaultKind.RESET.toString(),
            length ->
                "only "
                    + StepFunction.name(0)
                    + " could connect to server "
                    + server
                    + " for "
                    + length);
    refuseClients(1, server).forEach(fault::onHeal);
    return fault;
  }

  private List<Runnable> refuseClients(int first, int server) {
    return session.relays.stream()
        .skip(first)
        .map(relay -> relay.refuse(connection -> connection.server() == server))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Restarts a server and waits until it is back. If it has moved, {@code moved} hears where. */
  public FaultTracker.InjectedFault restart(int server, Consumer<HostPort> moved)
      throws InterruptedException {
    RestartHook hook = session.settings.restart();
    if (session.settings.cluster().isPresent()) {
      var fault = strike(server, Failover.Loss.PRIMARY_KILLED);
      fault.heal();
      return fault;
    }
    requireRestart(session.settings);
    String who = servers.addresses().size() == 1 ? "the server" : "server " + server;
    var fault =
        begin(FaultKind.RESTART, FaultKind.RESTART.toString(), length -> who + " restarted");
    HostPort now =
        UserTask.call(
            "the fault restart could not be applied: the hook",
            limitForUsersCode(),
            () -> HostPort.parse(requireNonNull(hook).restart(server)));
    if (servers.move(server, now)) {
      moved.accept(now);
    }
    fault.end();
    return fault;
  }

  public static void requireRestart(ServiceSettings settings) {
    ServiceSettings.require(
        settings.restart() != null || settings.cluster().isPresent(),
        "the fault restart needs a hook that restarts a server: onRestart");
  }

  /** Applies a script's own fault, which is over when its code returns. */
  public void applyOwn(String story, Script.OwnFault code) throws InterruptedException {
    var fault = begin(FaultKind.RESTART, SCRIPTED, length -> story);
    UserTask.run("the script's own fault", limitForUsersCode(), code);
    fault.end();
  }

  private Duration limitForUsersCode() {
    return LEAST_FOR_USERS_CODE.plus(session.settings.patience());
  }

  private FaultTracker.InjectedFault begin(
      FaultKind kind, String recordedAs, UnaryOperator<String> detail) {
    FaultTracker.Description description =
        (since, until) ->
            new AppliedFault(
                recordedAs,
                List.of(),
                null,
                since,
                until,
                detail.apply(Durations.format(until - since)));
    return session.faults.begin(kind, null, session.recorder.now(), description).record();
  }

  /** A fault on a cluster, with when it was undone, once it is. */
  private record ClusterFault(FaultTracker.InjectedFault record, AtomicLong undoneAt) {}

  private ClusterFault beginOnCluster(FaultKind kind, String clause) {
    inForce.incrementAndGet();
    AtomicLong undoneAt = new AtomicLong(Long.MAX_VALUE);
    FaultTracker.Description description =
        (since, until) ->
            new AppliedFault(
                kind.toString(),
                List.of(),
                null,
                since,
                until,
                clause + " for " + Durations.format(Math.min(until, undoneAt.get()) - since));
    return new ClusterFault(
        session.faults.begin(kind, null, session.recorder.now(), description).record(), undoneAt);
  }

  private FaultTracker.InjectedFault healedBy(ClusterFault fault, int server, Undo undo) {
    return fault.record.onHeal(
        () -> {
          try {
            undo.run();
            fault.undoneAt.set(session.recorder.now());
            struck.remove(Integer.valueOf(server));
            if (inForce.decrementAndGet() == 0) {
              awaitReady();
            }
          } catch (InterruptedException e) {
            throw ServiceSession.cancelled();
          }
        });
  }
}
