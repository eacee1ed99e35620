package dev.beforehand.examples.locks.redis;

import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.harness.locks.LockExperiment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/**
 * The manual's code for real locks. It is here to be compiled: nothing runs it, as it names a
 * server that the tests have not started.
 */
@SuppressWarnings({"MissingOverride", "ClassCanBeStatic"})
abstract class ManualLockSnippets {
  final class RedisLock implements LockClient {
    private final ClientSetup setup;
    private final Jedis redis;
    private final String owner = UUID.randomUUID().toString();

    RedisLock(ClientSetup setup) {
      this.setup = setup;
      redis = new Jedis(setup.server().host(), setup.server().port());
    }

    public Optional<Grant> tryAcquire(Duration wait) {
      SetParams ifFree = SetParams.setParams().nx().px(setup.lease().toMillis());
      return Optional.ofNullable(redis.set(setup.lock(), owner, ifFree))
          .map(ok -> Grant.leased(setup.lease()));
    }

    public void release() {
      String ifOwn = "if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end";
      redis.eval(ifOwn, 1, setup.lock(), owner);
    }

    public void close() {
      redis.close();
    }
  }

  @Test
  void survivesAStalledHolder() {
    LockExperiment.of("redis", RedisLock::new, "localhost:6379")
        .lease(Duration.ofSeconds(1))
        .faults("pause")
        .assertHolds();
  }

  @Test
  void survivesEveryCut() {
    LockExperiment.of("redis", RedisLock::new, "localhost:6379").explore().assertHolds();
  }

  void regression() {
    LockExperiment.of("redis", RedisLock::new, "localhost:6379")
        .cut("release 1 reply-lost-fin at-once")
        .assertHolds();
  }

  void script(String a, String b, String c, List<Server> servers) {
    LockExperiment.of("redlock", Redlock::new, a, b, c)
        .lease(Duration.ofMinutes(1))
        .onRestart(server -> servers.get(server).restart())
        .script(
            "empty restart",
            script -> {
              script.lose(0, 2); // Client 0 cannot reach server 2,
              script.acquire(0); // so servers 0 and 1 are its majority.
              script.restart(1);
              script.acquire(1);
            })
        .assertViolates("single-grant");
  }
}
