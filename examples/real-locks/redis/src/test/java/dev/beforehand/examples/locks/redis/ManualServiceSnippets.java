package dev.beforehand.examples.locks.redis;

import dev.beforehand.examples.locks.servers.ContainerServer;
import dev.beforehand.examples.locks.servers.RedisSentinel;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.services.CallClient;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.services.CallExperiment;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;

/**
 * The manual's code for calls and failovers. It is here to be compiled: nothing runs it, as it
 * names a server that the tests have not started.
 */
abstract class ManualServiceSnippets {
  static CallClient increment(ClientSetup setup) {
    RedisClient client = RedisClient.create("redis://" + setup.server());
    RedisCommands<String, String> redis = client.connect().sync();
    return CallClient.of(redis::incr, redis::get, client);
  }

  void anyCall() {
    CallExperiment.of("incr", RedisCalls::lettuceIncrement, "localhost:6379")
        .explore()
        .assertHolds();
  }

  void workload() {
    CallExperiment counter =
        CallExperiment.of("counter", RedisCalls::jedisIncrement, "localhost:6379")
            .workload("counter");
    counter.explore().assertHolds();
    counter.faults("all").assertHolds();
  }

  void failover() {
    LockExperiment.of("sentinel", SentinelLock::new, RedisSentinel.processes())
        .exploreFailover()
        .assertHolds();
  }

  ServerCluster.Layout containers() {
    return setup -> new RedisSentinel(setup, ContainerServer.of("redis:7"));
  }
}
