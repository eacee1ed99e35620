package dev.beforehand.examples.locks.redis;

import dev.beforehand.examples.locks.servers.Explorations;
import dev.beforehand.examples.locks.servers.RedisSentinel;
import dev.beforehand.harness.locks.LockExperiment;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.redisson.api.RedissonClient;

/** Locks on a master, a replica and a Sentinel. */
class RedisFailoverTest {
  private static LockExperiment redisson(String name, String... options) {
    return LockExperiment.of(
        name,
        RedissonLocks.lock(RedissonLocks.Mode.SENTINEL, RedissonClient::getLock),
        RedisSentinel.processes(options));
  }

  @TestFactory
  List<DynamicTest> aKeyThatTheReplicaNeverGotIsSetAgain() {
    LockExperiment lock =
        LockExperiment.of("sentinel-set-nx", SentinelLock::new, RedisSentinel.processes());
    return Explorations.ifThorough(
        "stalled",
        () ->
            Explorations.assertFailoverBreaks(
                lock, "hold primary-killed replication-stalled", "single-grant"));
  }

  @Test
  void redissonWaitsOnlyForReplicasThatAreConnected() {
    Explorations.assertFailoverBreaks(
        redisson("sentinel-redisson"), "hold primary-killed replication-closed", "single-grant");
  }

  @TestFactory
  List<DynamicTest> aMasterThatRequiresAReplicaAvoidsThat() {
    LockExperiment lock = redisson("sentinel-min-replicas", "--min-replicas-to-write", "1");
    return Explorations.ifThorough("every failover", () -> lock.exploreFailover().assertHolds());
  }
}
