package dev.beforehand.examples.locks.postgres;

import dev.beforehand.examples.locks.servers.LockContract;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.examples.locks.servers.Servers;
import dev.beforehand.harness.locks.LockExperiment;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdvisoryLockTest extends LockContract {
  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    server = Servers.postgres(folder, "");
  }

  @AfterAll
  void stop() throws InterruptedException {
    server.stop();
  }

  @Override
  protected LockExperiment lock() {
    return LockExperiment.of("postgres-advisory", AdvisoryLock::new, server.address())
        .onRestart(any -> server.restart());
  }

  @Test
  void aHolderLosesTheLockWithItsConnectionAndCarriesOn() {
    quick()
        .faults("reset")
        .runs(SEEDS)
        .assertViolates("no-lost-update")
        .assertViolates("within-lease")
        .assertHolds("single-grant", "progress");
  }
}
