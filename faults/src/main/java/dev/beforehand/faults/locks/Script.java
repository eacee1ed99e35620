package dev.beforehand.faults.locks;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.runner.ClientWorker;
import dev.beforehand.faults.locks.runner.IncompleteRunException;
import dev.beforehand.faults.locks.runner.LockFault;
import dev.beforehand.faults.locks.runner.LockFaultInjector;
import dev.beforehand.faults.locks.runner.LockRun;
import dev.beforehand.faults.locks.runner.LockRunSettings;
import dev.beforehand.faults.locks.runner.LockServers;
import dev.beforehand.faults.toxiproxy.ProxyDirection;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Steers the clients of a run step by step. Clients and servers are numbered from 0. A step that
 * does not end within the run's patience makes the run unknown. When the script returns, its faults
 * heal, holders release, and each live client takes one more turn.
 */
public final class Script {
  /** In place of a server: all of them. */
  public static final int ALL = Fault.ANY;

  /** The steps of a scenario. */
  public interface Steps {
    void play(Script script) throws InterruptedException;
  }

  /** A fault that lasts until it is healed. */
  public interface Healable {
    void heal();
  }

  private final LockRunSettings setup;
  private final List<ClientWorker> clients;
  private final LockFaultInjector injector;
  private final LockServers servers;
  private final Map<ClientWorker, Future<?>> requests = new HashMap<>();

  public Script(
      LockRunSettings setup,
      List<ClientWorker> clients,
      LockFaultInjector injector,
      LockServers servers) {
    this.setup = setup;
    this.clients = clients;
    this.injector = injector;
    this.servers = servers;
  }

  /** The lease that clients ask for. */
  public Duration lease() {
    return setup.lease();
  }

  /** Asks for the lock, again after an error, and waits until it is granted. */
  public void acquire(int client) throws InterruptedException {
    long end = System.nanoTime() + setup.patience().toNanos();
    request(client);
    while (!await(client, Duration.ofNanos(end - System.nanoTime()))) {
      if (System.nanoTime() - end >= 0) {
        throw new IncompleteRunException(
            "the script waited in vain for " + live(client).name + "'s grant");
      }
      Thread.sleep(ClientWorker.AFTER_ERROR_MILLIS);
      request(client);
    }
  }

  /** Asks for the lock without waiting. A client that is granted it reads the resource. */
  public void request(int client) {
    ClientWorker worker = live(client);
    Future<?> earlier = requests.get(worker);
    if (worker.holds() || (earlier != null && !earlier.isDone())) {
      throw new InputException(worker.name + " asks for the lock that it holds or waits for");
    }
    requests.put(
        worker,
        worker.submit(
            () -> {
              worker.acquire();
              worker.read();
            }));
  }

  /** Waits for a request to end, up to a limit, and tells whether the client holds the lock. */
  public boolean await(int client, Duration limit) throws InterruptedException {
    Future<?> request = requests.get(live(client));
    if (request == null) {
      throw new InputException(live(client).name + " has not asked for the lock");
    }
    return LockRun.ends(request, limit) && live(client).holds();
  }

  /** Writes one more than the holder read, and releases the lock. */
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
    if (!LockRun.ends(step, setup.patience())) {
      throw new IncompleteRunException(
          "the script waited in vain for " + worker.name + " to finish");
    }
  }

  /** Lets time pass. */
  public void sleep(Duration length) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(length.toNanos());
  }

  /** Stalls a client, its renewals and its traffic. */
  public Healable pause(int client) throws InterruptedException {
    return apply(LockFault.of(FaultKind.PAUSE, client, ALL));
  }

  /** Adds a latency in each direction. */
  public Healable delay(int client, int server, Duration latency) throws InterruptedException {
    return apply(new LockFault(FaultKind.DELAY, client, server, LockFault.BOTH_WAYS, latency));
  }

  /** Holds all traffic back, and delivers it on healing. */
  public Healable partition(int client, int server) throws InterruptedException {
    return apply(LockFault.of(FaultKind.PARTITION, client, server));
  }

  /** Discards all traffic. Healing closes the connections. */
  public Healable lose(int client, int server) throws InterruptedException {
    return apply(LockFault.of(FaultKind.LOSS, client, server));
  }

  /** Lets requests through and discards the replies. Healing closes the connections. */
  public Healable loseReplies(int client, int server) throws InterruptedException {
    Set<ProxyDirection> replies = Set.of(ProxyDirection.DOWNSTREAM);
    return apply(new LockFault(FaultKind.LOSS, client, server, replies, Duration.ZERO));
  }

  /** Closes a client's connections. */
  public void reset(int client, int server) throws InterruptedException {
    apply(LockFault.of(FaultKind.RESET, client, server));
  }

  /** Kills a client for good. */
  public void kill(int client) throws InterruptedException {
    apply(LockFault.of(FaultKind.CRASH, client, ALL));
  }

  /** Restarts one server through the hook, and waits until it is back. */
  public void restart(int server) throws InterruptedException {
    servers.requireHook();
    require("server", server, setup.servers().size());
    injector.apply(LockFault.of(FaultKind.RESTART, Fault.ANY, server));
  }

  private Healable apply(LockFault lockFault) throws InterruptedException {
    live(lockFault.client());
    if (lockFault.server() != ALL) {
      require("server", lockFault.server(), setup.servers().size());
    }
    return injector.apply(lockFault)::heal;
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
