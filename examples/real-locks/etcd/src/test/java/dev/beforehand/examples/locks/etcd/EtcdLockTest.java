package dev.beforehand.examples.locks.etcd;

import dev.beforehand.examples.locks.servers.FencedLockContract;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.harness.locks.LockExperiment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdLockTest extends FencedLockContract {
  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    int port = Server.freePort();
    String clients = "http://127.0.0.1:" + port;
    String peers = "http://127.0.0.1:" + Server.freePort();
    List<String> command =
        List.of(
            "etcd",
            "--listen-client-urls=" + clients,
            "--advertise-client-urls=" + clients,
            "--listen-peer-urls=" + peers,
            "--initial-advertise-peer-urls=" + peers,
            "--initial-cluster=default=" + peers,
            "--unsafe-no-fsync",
            // No lease is shorter than one and a half elections.
            "--heartbeat-interval=50",
            "--election-timeout=500");
    server = Server.started(folder, port, "ready to serve client requests", command);
  }

  @AfterAll
  void stop() throws InterruptedException {
    server.stop();
  }

  @Override
  protected LockExperiment lock() {
    return LockExperiment.of("etcd", EtcdLock::withToken, server.address())
        .onRestart(any -> server.restart());
  }

  /** The bug is fixed in etcd 3.5, so this test needs 3.4. */
  @Test
  void grantsTheLockToAWaiterWhoseLeaseHasExpiredAndToTheNextOneToo() {
    LockExperiment.of("etcd-plain", EtcdLock::plain, server.address())
        .patience(Duration.ofMinutes(2))
        .script("a waiter's lease expires", EtcdLockTest::expireAWaiter)
        .runs(5)
        .assertViolates("single-grant");
  }

  @Test
  void readingTheKeyAfterAGrantAvoidsThat() {
    lock()
        .patience(Duration.ofMinutes(2))
        .script("a waiter's lease expires", EtcdLockTest::expireAWaiter)
        .runs(1)
        .run()
        .assertHolds("single-grant", "fencing", "progress");
  }

  private static void expireAWaiter(Script script) throws InterruptedException {
    Duration moment = script.lease().dividedBy(4);
    script.acquire(0);
    script.request(1);
    script.sleep(moment);
    script.request(2);
    Script.Healable stall = script.pause(1);
    script.sleep(script.lease().multipliedBy(3).dividedBy(2));
    stall.heal();
    script.sleep(moment);
    script.finish(0);
    script.await(2, script.lease());
    script.await(1, script.lease());
    script.sleep(moment);
  }
}
