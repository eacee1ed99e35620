package dev.beforehand.examples.locks.zookeeper;

import dev.beforehand.examples.locks.servers.Explorations;
import dev.beforehand.examples.locks.servers.FencedLockContract;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.services.CallExperiment;
import dev.beforehand.harness.services.ElectionExperiment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CuratorLockTest extends FencedLockContract {
  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    int port = Server.freePort();
    Files.write(
        folder.resolve("zoo.cfg"),
        List.of(
            "clientPortAddress=127.0.0.1",
            "clientPort=" + port,
            "dataDir=./data",
            "tickTime=100",
            "maxSessionTimeout=60000",
            "maxClientCnxns=0",
            "forceSync=no",
            "admin.enableServer=false"));
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            "/usr/share/java/zookeeper.jar",
            "org.apache.zookeeper.server.ZooKeeperServerMain",
            "./zoo.cfg");
    // Debian's jar logs nothing.
    server = Server.started(folder, port, "", command);
  }

  @AfterAll
  void stop() throws InterruptedException {
    server.stop();
  }

  @Override
  protected LockExperiment lock() {
    return LockExperiment.of("zookeeper-curator", CuratorLock::connect, server.address())
        .onRestart(any -> server.restart());
  }

  @Test
  void aHolderThatIsCutOffCarriesOnAfterItsSessionExpired() {
    quick()
        .script(
            "cut off",
            script -> {
              script.acquire(0);
              script.partition(0, 0);
              script.acquire(1);
              script.finish(1);
            })
        .assertViolates("no-lost-update")
        .assertViolates("within-lease")
        .assertHolds("single-grant", "fencing");
  }

  @Test
  void itsCounterAddsTwoAfterALostReply() {
    CallExperiment counter =
        CallExperiment.of("curator-counter", Curators::increment, server.address())
            .lease(Duration.ofSeconds(5));
    Explorations.assertFinds(counter, "call 2 reply-lost-fin at-once", "same-as-uncut");
  }

  @Test
  void itsLatchStepsDownBeforeAnotherIsElected() {
    ElectionExperiment latch =
        ElectionExperiment.of("latch", CuratorElection::new, server.address());
    if (Explorations.THOROUGH) {
      Explorations.assertSound(latch);
    }
    latch.cut("hold 1 request-held until-rival-holds").assertHolds();
  }

  @Test
  void noCutBreaksIt() {
    Explorations.assertSound(lock());
  }
}
