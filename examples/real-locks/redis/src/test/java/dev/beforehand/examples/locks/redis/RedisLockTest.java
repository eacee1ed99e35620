package dev.beforehand.examples.locks.redis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RedisLockTest extends RedisContract {
  RedisLockTest() {
    super("redis-set-nx", RedisLock::new, 1);
  }

  @Test
  void grantsTwiceAfterAnEmptyRestart() {
    lock()
        .lease(Duration.ofMinutes(1))
        .script(
            "empty restart",
            script -> {
              script.acquire(0);
              script.restart(0);
              script.request(1);
              // The first request meets the connection that the restart closed.
              if (!script.await(1, script.lease())) {
                script.acquire(1);
              }
            })
        .assertViolates("single-grant");
  }

  @Test
  void hasNoTokenForAResourceToHonour() {
    assertThatThrownBy(() -> quick().fenced().run()).hasMessageContaining("no fencing token");
  }
}
