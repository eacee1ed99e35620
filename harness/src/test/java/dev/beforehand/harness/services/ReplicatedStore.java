package dev.beforehand.harness.services;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.harness.locks.KeyValueServer;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.IOException;
import java.lang.reflect.Member;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A primary and a replica in this JVM. The replica takes over when it is asked whether it has,
 * which the harness does only if the primary is not one.
 */
final class ReplicatedStore implements ServerCluster {
  /** The stores that have not been killed, over all clusters. */
  static final Set<Object> RUNNING = ConcurrentHashMap.newKeySet();

  private static final String WHO_LEADS = "primary";

  private final List<Store> stores = List.of(new Store(), new Store());
  private final KeyValueServer.Driver toReplica;
  private final ExecutorService replication =
      Executors.newSingleThreadExecutor(DaemonThreads.named("replication"));
  private volatile int primary;

  /** If it is synchronous, a request that the replica has not confirmed fails. */
  ReplicatedStore(Setup setup, boolean synchronous, boolean relayed) throws IOException {
    Address replica = stores.get(1).clientAddress();
    toReplica = new KeyValueServer.Driver(relayed ? setup.link(0, 1, replica) : replica);
    stores.get(0).server.afterRequest =
        words -> {
          Future<?> copy =
              replication.submit(
                  () -> toReplica.call(words[0], words[1], words[2], Long.parseLong(words[3])));
          try {
            return !synchronous || copy.get(2, TimeUnit.SECONDS) != null;
          } catch (InterruptedException | ExecutionException | TimeoutException e) {
            return false;
          }
        };
  }

  /** The requests of a client, which go to the replica once it says that it has taken over. */
  static final class PairDriver implements StoreTest.Request, AutoCloseable {
    private final List<KeyValueServer.Driver> drivers;

    PairDriver(ClientSetup setup) {
      drivers = setup.servers().stream().map(KeyValueServer.Driver::new).toList();
    }

    @Override
    public String send(String command, String key, String value, long millis) throws IOException {
      boolean tookOver = !drivers.get(1).call("GET", WHO_LEADS, "", 0).equals(KeyValueServer.NO);
      return drivers.get(tookOver ? 1 : 0).call(command, key, value, millis);
    }

    @Override
    public void close() throws IOException {
      drivers.get(0).close();
      drivers.get(1).close();
    }
  }

  static StoreTest.StoreLock lock(ClientSetup setup) {
    PairDriver driver = new PairDriver(setup);
    return new StoreTest.StoreLock(setup, driver, driver);
  }

  @Override
  public List<Store> members() {
    return stores;
  }

  @Override
  public boolean isPrimary(int server) throws IOException {
    if (server == 1) {
      primary = 1;
      try (var driver = new KeyValueServer.Driver(stores.get(1).clientAddress())) {
        driver.call("SET", WHO_LEADS, "1", StoreTest.DAY);
      }
    }
    return primary == server;
  }

  @Override
  public boolean isReady() throws Exception {
    return primary == 1
        || replication.submit(() -> toReplica.call("GET", "ready", "", 0)).get() != null;
  }

  /** Faults reach it through the relays alone, which is enough once the replica has taken over. */
  static final class Store implements Member {
    final KeyValueServer server = new KeyValueServer();

    Store() throws IOException {}

    @Override
    public Address clientAddress() {
      return Address.parse(server.address());
    }

    @Override
    public void start() {
      RUNNING.add(this);
    }

    @Override
    public void kill() {
      RUNNING.remove(this);
    }

    @Override
    public void pause() {}

    @Override
    public void resume() {}
  }
}
