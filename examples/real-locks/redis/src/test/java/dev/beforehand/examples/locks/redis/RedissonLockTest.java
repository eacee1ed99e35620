package dev.beforehand.examples.locks.redis;

import org.junit.jupiter.api.Test;

class RedissonLockTest extends RedisContract {
  RedissonLockTest() {
    super("redis-redisson", RedissonLock::new, 1);
  }

  @Test
  void grantsTwiceAfterAnEmptyRestart() {
    assertThatARestartGrantsTwice();
  }
}
