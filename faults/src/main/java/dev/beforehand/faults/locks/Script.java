package dev.beforehand.faults.locks;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.toxiproxy.Direction;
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

  private final LockSetup setup;
  private final List<Contender> clients;
  private final Injector injector;
  private final Servers servers;
  private final Map<Contender, Future<?>> requests = new HashMap<>();

  Script(LockSetup setup, List<Contender> clients, Injector injector, Servers servers) {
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
        throw new Spoiled("the script waited in vain for " + live(client).name + "'s grant");
      }
      Thread.sleep(Contender.AFTER_ERROR_MILLIS);
      request(client);
    }
  }

  /** Asks for the lock without waiting. A client that is granted it reads the resource. */
  public void request(int client) {
    Contender contender = live(client);
    Future<?> earlier = requests.get(contender);
    if (contender.holds() || (earlier != null && !earlier.isDone())) {
      throw new InputException(contender.name + " asks for the lock that it holds or waits for");
    }
    requests.put(
        contender,
        contender.submit(
            () -> {
              contender.acquire();
              contender.read();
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
    Contender contender = live(client);
    if (!contender.holds()) {
      throw new InputException(contender.name + " cannot finish: it does not hold the lock");
    }
    Future<?> step =
        contender.submit(
            () -> {
              contender.write();
              contender.release();
            });
    if (!LockRun.ends(step, setup.patience())) {
      throw new Spoiled("the script waited in vain for " + contender.name + " to finish");
    }
  }

  /** Lets time pass. */
  public void sleep(Duration length) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(length.toNanos());
  }

  /** Stalls a client, its renewals and its traffic. */
  public Healable pause(int client) throws InterruptedException {
    return apply(Strike.of(FaultKind.PAUSE, client, ALL));
  }

  /** Adds a latency in each direction. */
  public Healable delay(int client, int server, Duration latency) throws InterruptedException {
    return apply(new Strike(FaultKind.DELAY, client, server, Strike.BOTH_WAYS, latency));
  }

  /** Holds all traffic back, and delivers it on healing. */
  public Healable partition(int client, int server) throws InterruptedException {
    return apply(Strike.of(FaultKind.PARTITION, client, server));
  }

  /** Discards all traffic. Healing closes the connections. */
  public Healable lose(int client, int server) throws InterruptedException {
    return apply(Strike.of(FaultKind.LOSS, client, server));
  }

  /** Lets requests through and discards the replies. Healing closes the connections. */
  public Healable loseReplies(int client, int server) throws InterruptedException {
    Set<Direction> replies = Set.of(Direction.DOWNSTREAM);
    return apply(new Strike(FaultKind.LOSS, client, server, replies, Duration.ZERO));
  }

  /** Closes a client's connections. */
  public void reset(int client, int server) throws InterruptedException {
    apply(Strike.of(FaultKind.RESET, client, server));
  }

  /** Kills a client for good. */
  public void kill(int client) throws InterruptedException {
    apply(Strike.of(FaultKind.CRASH, client, ALL));
  }

  /** Restarts one server through the hook, and waits until it is back. */
  public void restart(int server) throws InterruptedException {
    servers.requireHook();
    require("server", server, setup.servers().size());
    injector.apply(Strike.of(FaultKind.RESTART, Fault.ANY, server));
  }

  private Healable apply(Strike strike) throws InterruptedException {
    live(strike.client());
    if (strike.server() != ALL) {
      require("server", strike.server(), setup.servers().size());
    }
    return injector.apply(strike)::heal;
  }

  private Contender live(int client) {
    require("client", client, clients.size());
    Contender contender = clients.get(client);
    if (contender.isKilled()) {
      throw new InputException("the script names " + contender.name + ", which it has killed");
    }
    return contender;
  }

  private static void require(String what, int number, int count) {
    if (number < 0 || number >= count) {
      throw new InputException(
          "the script names %s %d, but they run from 0 to %d".formatted(what, number, count - 1));
    }
  }
}
