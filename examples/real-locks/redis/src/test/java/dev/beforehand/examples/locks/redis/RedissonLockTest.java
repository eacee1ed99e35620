package dev.beforehand.examples.locks.redis;

import org.junit.jupiter.api.Test;
import org.redisson.api.RedissonClient;

class RedissonLockTest extends RedisContract {
  RedissonLockTest() {
    super(
        "redis-redisson",
        RedissonLocks.lock(RedissonLocks.Mode.SINGLE, RedissonClient::getLock),
        1);
  }

  @Test
  void grantsTwiceAfterAnEmptyRestart() {
    assertThatARestartGrantsTwice();
  }
}
