package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.IncompleteRunException;
import dev.beforehand.faults.locks.client.LockRunContext;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.PreflightCheck;
import dev.beforehand.faults.locks.client.ReconnectingClient;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;

/** One run on a real lock, from connecting its clients to closing them. */
final class LockRun implements AutoCloseable {
  private static final long TICK_MILLIS = 20;

  private final LockRunSettings setup;
  private final LockServers servers;
  private final ProxyGroup network;
  private final List<ReconnectingClient> connections = new ArrayList<>();
  private final List<Relay> relays = new ArrayList<>();
  private final List<ClientWorker> clients = new ArrayList<>();

  /** What happens until the last fault has healed. It must give each client its last task. */
  interface FaultPhase {
    void run(List<ClientWorker> clients, LockFaultInjector injector) throws InterruptedException;
  }

  LockRun(LockRunSettings setup, LockServers servers, Toxiproxy toxiproxy) {
    this.network = new ProxyGroup(toxiproxy);
    this.setup = setup;
    this.servers = servers;
  }

  /** Gives the history to {@code sink} however the run ends, once its clients have started. */
  void run(
      long seed,
      AttemptPace pace,
      FaultPhase action,
      LockRunner.HeaderFactory headers,
      Consumer<LockRunner.RecordedRun> sink)
      throws InterruptedException {
    servers.requireReachable();

    // A name of its own, so that neither an earlier run nor the server's real users can matter.
    String lock = "beforehand-" + UUID.randomUUID();
    for (int client = 0; client < setup.clients(); client++) {
      Relay relay = new Relay(servers.openProxies(client, network));
      relays.add(relay);
      connections.add(
          new ReconnectingClient(
              setup,
              LockRunSettings.through(relay, setup.shape().nameOf(client, lock), setup.lease())));
    }
    List<PreflightCheck.Result> rehearsed = new ArrayList<>();
    for (int client = 0; client < setup.clients(); client++) {
      rehearsed.add(PreflightCheck.run(setup, connections.get(client), relays.get(client)));
    }
    boolean tokens = rehearsed.stream().anyMatch(result -> result.grant().token() != null);

    LockRunContext context = LockRunContext.of(setup);
    SplittableRandom random = new SplittableRandom(seed);
    for (int client = 0; client < setup.clients(); client++) {
      clients.add(
          new ClientWorker(
              StepFunction.name(client),
              context,
              connections.get(client),
              rehearsed.get(client),
              pace,
              random.split()));
    }
    Ending ending = Ending.UNSETTLED;
    String doubt = null;
    try (LockFaultInjector injector =
        new LockFaultInjector(context, network, relays, servers, clients)) {
      action.run(clients, injector);
      context.progress().heal(context.recorder().now());
      ending = settle(context);
      doubt = context.exposure().unexplainedFailures();
      doubt = doubt == null ? injector.untestedFault() : doubt;
    } catch (IncompleteRunException e) {
      doubt = e.getMessage();
    } catch (InterruptedException | RuntimeException | Error e) {
      doubt = "the run was cut short by " + RootCause.describe(e);
      throw e;
    } finally {
      Header plain = headers.header(tokens);
      Header header = doubt == null ? plain : plain.with("doubt", doubt);
      History history;
      synchronized (context.recorder()) {
        clients.forEach(ClientWorker::stop);
        history = context.recorder().close(header, ending);
      }
      RunDoubt incomplete = doubt == null ? null : RunDoubt.incomplete(doubt);
      sink.accept(
          new LockRunner.RecordedRun(history, context.progress().contended(), tokens, incomplete));
    }
  }

  private Ending settle(LockRunContext context) throws InterruptedException {
    long patience = setup.patience().toNanos();
    while (!allFinished()) {
      long now = context.recorder().now();
      if (context.progress().isStuck(now, patience)) {
        requireServersAreUp();
        return Ending.gaveUp(now, patience);
      }
      Thread.sleep(TICK_MILLIS);
    }
    return Ending.SETTLED;
  }

  /** A server that is gone says nothing about its lock. */
  private void requireServersAreUp() {
    try {
      servers.requireReachable();
    } catch (InputException e) {
      throw new IncompleteRunException(String.valueOf(e.getMessage()));
    }
  }

  /** Asks every client, since one that has failed can leave the others working for ever. */
  private boolean allFinished() throws InterruptedException {
    boolean all = true;
    for (ClientWorker client : clients) {
      all &= client.hasFinished();
    }
    return all;
  }

  @Override
  public void close() {
    try (network) {
      clients.forEach(ClientWorker::halt);
      ReconnectingClient.closeAll(connections, setup);
      relays.forEach(Relay::close);
    }
  }
}
