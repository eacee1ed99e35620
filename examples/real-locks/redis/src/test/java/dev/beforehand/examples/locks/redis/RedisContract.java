package dev.beforehand.examples.locks.redis;

import dev.beforehand.examples.locks.servers.LockContract;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.examples.locks.servers.Servers;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.harness.locks.LockExperiment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lock on Redis servers that save nothing, and so restart empty. */
abstract class RedisContract extends LockContract {
  private final String name;
  private final LockClient.Connector connector;
  private final int count;
  private final List<Server> servers = new ArrayList<>();

  RedisContract(String name, LockClient.Connector connector, int count) {
    this.name = name;
    this.connector = connector;
    this.count = count;
  }

  @BeforeAll
  void start(@TempDir Path temp) throws Exception {
    while (servers.size() < count) {
      Path folder = Files.createDirectory(temp.resolve("redis-" + servers.size()));
      servers.add(Servers.redis(folder, ""));
    }
  }

  @AfterAll
  void stop() throws InterruptedException {
    for (Server server : servers) {
      server.stop();
    }
  }

  @Override
  protected LockExperiment lock() {
    return lock(name, connector);
  }

  LockExperiment lock(String label, LockClient.Connector clients) {
    String[] addresses = servers.stream().map(Server::address).toArray(String[]::new);
    return LockExperiment.of(label, clients, addresses).onRestart(i -> servers.get(i).restart());
  }

  @Override
  protected boolean isDurable() {
    return false;
  }

  void assertThatARestartGrantsTwice() {
    lock()
        .lease(Duration.ofMinutes(1))
        .script(
            "empty restart",
            script -> {
              script.acquire(0);
              script.restart(0);
              script.acquire(1);
            })
        .assertViolates("single-grant")
        .assertViolates("no-lost-update")
        .assertHolds("within-lease", "progress");
  }

  @Test
  void aStalledHolderOutlivesItsLeaseAndLosesAnUpdate() {
    quick()
        .faults("pause")
        .runs(SEEDS)
        .assertViolates("no-lost-update")
        .assertViolates("within-lease")
        .assertHolds("single-grant", "progress");
  }
}
