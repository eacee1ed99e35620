package dev.beforehand.examples.locks.redis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.examples.locks.servers.Explorations;
import org.junit.jupiter.api.Test;

class RedisLockTest extends RedisContract {
  RedisLockTest() {
    super("redis-set-nx", RedisLock::new, 1);
  }

  @Test
  void grantsTwiceAfterAnEmptyRestart() {
    assertThatARestartGrantsTwice();
  }

  @Test
  void hasNoTokenForAResourceToHonour() {
    assertThatThrownBy(() -> quick().fenced().run()).hasMessageContaining("no fencing token");
  }

  @Test
  void noCutBreaksIt() {
    Explorations.assertSound(lock());
  }
}
