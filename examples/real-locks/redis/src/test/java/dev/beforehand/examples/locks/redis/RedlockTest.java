package dev.beforehand.examples.locks.redis;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RedlockTest extends RedisContract {
  RedlockTest() {
    super("redis-redlock", Redlock::new, 3);
  }

  @Test
  void grantsTwiceWhenTheServerThatTwoMajoritiesShareRestartsEmpty() {
    lock()
        .lease(Duration.ofMinutes(1))
        .script(
            "empty restart",
            script -> {
              script.lose(0, 2);
              script.acquire(0);
              script.restart(1);
              script.acquire(1);
              script.finish(1);
              script.finish(0);
            })
        .assertViolates("single-grant")
        .assertViolates("no-lost-update")
        .assertHolds("within-lease");
  }
}
