package dev.beforehand.examples.locks.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.examples.locks.servers.Explorations;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.examples.locks.servers.Servers;
import dev.beforehand.faults.services.CallClient;
import dev.beforehand.harness.services.CallExperiment;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What one lost reply does to common calls. */
class RedisCallsTest {
  private static Server redis;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    redis = Servers.redis(folder, "");
  }

  @AfterAll
  static void stop() throws InterruptedException {
    redis.stop();
  }

  private static CallExperiment call(String name, CallClient.Connector connector) {
    return CallExperiment.of(name, connector, redis.address());
  }

  private static String lostReply(String name, CallClient.Connector connector, int exchange) {
    return Explorations.assertFinds(
            call(name, connector), "call " + exchange + " reply-lost-fin at-once", "same-as-uncut")
        .toString();
  }

  @Test
  void lettuceSendsAnIncrementAgain() {
    assertThat(lostReply("lettuce-incr", RedisCalls::lettuceIncrement, 1))
        .contains("returned 2", "lettuce-core-");
  }

  @TestFactory
  List<DynamicTest> theFirstCallerWithAnIdempotencyKeyIsToldThatItIsADuplicate() {
    return Explorations.ifThorough(
        "SET NX",
        () ->
            assertThat(lostReply("lettuce-set-nx", RedisCalls::lettuceIdempotencyKey, 1))
                .contains("returned nil"));
  }

  @TestFactory
  List<DynamicTest> aCompareAndSetThatWroteReportsFailure() {
    return Explorations.ifThorough(
        "Lettuce and Redisson",
        () -> {
          assertThat(lostReply("lettuce-cas", RedisCalls::lettuceCompareAndSet, 1))
              .contains("returned 0");
          assertThat(lostReply("redisson-cas", RedisCalls::redissonCompareAndSet, 1))
              .contains("returned false");
        });
  }

  @TestFactory
  List<DynamicTest> aRateLimiterTakesTwoTokens() {
    return Explorations.ifThorough(
        "Bucket4j and Redisson",
        () -> {
          assertThat(lostReply("bucket4j", RedisCalls::bucket4j, 2)).contains("left the state 8");
          assertThat(lostReply("redisson-limiter", RedisCalls::redissonRateLimiter, 1))
              .contains("left the state 8");
        });
  }

  @Test
  void jedisThrowsWhichIsRight() {
    Explorations.assertSound(call("jedis-incr", RedisCalls::jedisIncrement));
  }

  @TestFactory
  List<DynamicTest> soDoesRedissonsIncrement() {
    return Explorations.soundIfThorough(call("redisson-incr", RedisCalls::redissonIncrement));
  }
}
