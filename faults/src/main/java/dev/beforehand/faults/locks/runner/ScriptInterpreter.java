package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.ClientWorker;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.services.session.ServerFaults;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Carries out the steps of a user's {@link Script} on the clients and faults of one run. */
final class ScriptInterpreter implements Script {
  private final LockRunSettings setup;
  private final List<ClientWorker> clients;
  private final LockRun run;
  private final ServerFaults servers;
  private final int serverCount;
  private final Map<ClientWorker, Future<?>> requests = new HashMap<>();

  ScriptInterpreter(LockSession session, LockRun run) {
    this.setup = session.setup;
    this.clients = session.clients;
    this.run = run;
    this.servers = session.serverFaults;
    this.serverCount = session.servers.addresses().size();
  }

  @Override
  public Duration lease() {
    return setup.lease();
  }

  @Override
  public void acquire(int client) throws InterruptedException {
    acquire(client, false);
  }

  @Override
  public void acquireShared(int client) throws InterruptedException {
    acquire(client, true);
  }

  private void acquire(int client, boolean shared) throws InterruptedException {
    long end = System.nanoTime() + setup.patience().toNanos();
    request(client, shared);
    while (!await(client, Duration.ofNanos(end - System.nanoTime()))) {
      if (System.nanoTime() - end >= 0) {
        throw new IncompleteRunException(
            "the script waited in vain for " + live(client).name + "'s grant");
      }
      TimeUnit.NANOSECONDS.sleep(LiveClients.RETRY_NANOS);
      request(client, shared);
    }
  }

  @Override
  public void request(int client) {
    request(client, false);
  }

  @Override
  public void requestShared(int client) {
    request(client, true);
  }

  private void request(int client, boolean shared) {
    ClientWorker worker = live(client);
    Future<?> earlier = requests.get(worker);
    if (worker.holds() || (earlier != null && !earlier.isDone())) {
      throw new InputException(worker.name + " asks for the lock that it holds or waits for");
    }
    worker.askShared(shared);
    requests.put(
        worker,
        worker.submit(
            () -> {
              worker.acquire();
              worker.read();
            }));
  }

  @Override
  public boolean await(int client, Duration limit) throws InterruptedException {
    Future<?> request = requests.get(live(client));
    if (request == null) {
      throw new InputException(live(client).name + " has not asked for the lock");
    }
    return ServiceSession.ends(request, limit) && live(client).holds();
  }

  @Override
  public void finish(int client) throws InterruptedException {
    ClientWorker worker = live(client);
    if (!worker.holds()) {
      throw new InputException(worker.name + " cannot finish: it does not hold the lock");
    }
    Future<?> step =
        worker.submit(
            () -> {
              worker.write();
              worker.release();
            });
    if (!ServiceSession.ends(step, setup.patience())) {
      throw new IncompleteRunException(
          "the script waited in vain for " + worker.name + " to finish");
    }
  }

  @Override
  public void sleep(Duration length) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(length.toNanos());
  }

  @Override
  public Healable pause(int client) throws InterruptedException {
    return apply(between(FaultKind.PAUSE, client, ALL));
  }

  @Override
  public Healable delay(int client, int server, Duration latency) throws InterruptedException {
    return apply(between(FaultKind.DELAY, client, server).withStrength(latency.toNanos(), 1));
  }

  @Override
  public Healable partition(int client, int server) throws InterruptedException {
    return apply(between(FaultKind.PARTITION, client, server));
  }

  @Override
  public Healable lose(int client, int server) throws InterruptedException {
    return apply(between(FaultKind.LOSS, client, server));
  }

  @Override
  public Healable loseReplies(int client, int server) throws InterruptedException {
    int to = between(FaultKind.LOSS, client, server).process();
    return apply(Fault.loss(Duration.ZERO, Duration.ZERO, server, to, 1));
  }

  @Override
  public void reset(int client, int server) throws InterruptedException {
    apply(between(FaultKind.RESET, client, server));
  }

  @Override
  public void kill(int client) throws InterruptedException {
    apply(between(FaultKind.CRASH, client, ALL));
  }

  @Override
  public void restart(int server) throws InterruptedException {
    ServerFaults.requireRestart(setup.service());
    require("server", server, serverCount);
    apply(Fault.restart(Duration.ZERO, Duration.ZERO, server));
  }

  @Override
  public Healable skew(int client, Duration offset) throws InterruptedException {
    return apply(between(FaultKind.SKEW, client, ALL).withStrength(offset.toNanos(), 0));
  }

  @Override
  public void fault(String story, OwnFault fault) throws InterruptedException {
    servers.applyOwn(story, fault);
  }

  @Override
  public int primary() throws InterruptedException {
    return servers.awaitPrimary();
  }

  @Override
  public Healable killServer(int server) throws InterruptedException {
    return strike(server, Failover.Loss.PRIMARY_KILLED);
  }

  @Override
  public Healable pauseServer(int server) throws InterruptedException {
    return strike(server, Failover.Loss.PRIMARY_PAUSED);
  }

  @Override
  public Healable cutOffServer(int server) throws InterruptedException {
    return strike(server, Failover.Loss.PRIMARY_CUT_OFF);
  }

  @Override
  public Healable stallReplication() throws InterruptedException {
    return servers.impairReplication(false)::heal;
  }

  @Override
  public Healable closeReplication() throws InterruptedException {
    return servers.impairReplication(true)::heal;
  }

  private Healable strike(int server, Failover.Loss how) throws InterruptedException {
    require("server", server, serverCount);
    return servers.strike(server, how)::heal;
  }

  private Healable apply(Fault fault) throws InterruptedException {
    return run.apply(fault)::heal;
  }

  /** A fault on all traffic between a live client and a server, or all servers. */
  private Fault between(FaultKind kind, int client, int server) {
    live(client);
    if (server != ALL) {
      require("server", server, serverCount);
    }
    return new Fault(kind, 0, 0, serverCount + client, server, true, 0, 1);
  }

  private ClientWorker live(int client) {
    require("client", client, clients.size());
    ClientWorker worker = clients.get(client);
    if (worker.isKilled()) {
      throw new InputException("the script names " + worker.name + ", which it has killed");
    }
    return worker;
  }

  private static void require(String what, int number, int count) {
    if (number < 0 || number >= count) {
      throw new InputException(
          "the script names %s %d, but they run from 0 to %d".formatted(what, number, count - 1));
    }
  }
}
