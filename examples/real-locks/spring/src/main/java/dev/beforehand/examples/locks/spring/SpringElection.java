package dev.beforehand.examples.locks.spring;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.services.ElectionClient;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.leader.Context;
import org.springframework.integration.leader.DefaultCandidate;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.support.leader.LockRegistryLeaderInitiator;

/** Spring Integration's {@code LockRegistryLeaderInitiator} on Redis. */
public final class SpringElection implements ElectionClient {
  private final LettuceConnectionFactory redis;
  private final RedisLockRegistry registry;
  private final LockRegistryLeaderInitiator initiator;

  public SpringElection(ClientSetup setup, String password, Leadership leadership) {
    redis = Drivers.redis(setup.server(), password);
    registry = new RedisLockRegistry(redis, "elections", setup.lease());
    var candidate =
        new DefaultCandidate("candidate-" + setup.client(), setup.lock()) {
          @Override
          public void onGranted(Context context) {
            leadership.elected();
          }

          @Override
          public void onRevoked(Context context) {
            leadership.steppedDown();
          }
        };
    initiator = new LockRegistryLeaderInitiator(registry, candidate);
  }

  @Override
  public void start() {
    initiator.start();
  }

  @Override
  public void stop() {
    initiator.stop();
  }

  @Override
  public void close() {
    initiator.destroy();
    registry.destroy();
    redis.destroy();
  }
}
