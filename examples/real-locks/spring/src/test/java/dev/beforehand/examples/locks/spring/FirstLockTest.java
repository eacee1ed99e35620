package dev.beforehand.examples.locks.spring;

import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.examples.locks.servers.Servers;
import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.locks.LockReport;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test of docs/guides/real-service.md. It needs only redis-server. */
class FirstLockTest {
  private static final String PASSWORD = "only-for-this-test";

  @Test
  void aLostReplyGivesShedLockToTwoClients(@TempDir Path folder) throws Exception {
    Server redis = Servers.redis(folder, PASSWORD);
    try {
      LockReport report =
          LockExperiment.of("shedlock", ShedLock.onRedis(PASSWORD, false), redis.address())
              .cut("release 1 reply-lost-fin until-rival-holds")
              .assertViolates("single-grant");
      System.out.println(report);
    } finally {
      redis.stop();
    }
  }
}
