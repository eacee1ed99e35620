package dev.beforehand.examples.locks.redis;

class RedissonLockTest extends RedisContract {
  RedissonLockTest() {
    super("redis-redisson", RedissonLock::new, 1);
  }
}
