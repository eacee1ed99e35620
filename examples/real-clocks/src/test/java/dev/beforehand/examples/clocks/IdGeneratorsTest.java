package dev.beforehand.examples.clocks;

import cn.hutool.core.lang.Snowflake;
import com.baomidou.mybatisplus.core.toolkit.Sequence;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import com.github.f4b6a3.ksuid.KsuidCreator;
import com.github.f4b6a3.ulid.UlidCreator;
import com.github.f4b6a3.uuid.UuidCreator;
import dev.beforehand.harness.clocks.ClockExperiment;
import dev.beforehand.impl.clocks.TellsTime;
import io.hypersistence.tsid.TSID;
import java.time.Instant;
import java.util.function.Supplier;
import org.apache.seata.common.util.IdWorker;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Popular id generators. Each test pins a row of docs/findings.md. */
class IdGeneratorsTest {
  private static final String OLD_HUTOOL = "5\\.4\\.2";

  /** A test that ends sooner than a default one. */
  private static ClockExperiment ids(String name, ClockExperiment.GeneratorFactory generators) {
    return ClockExperiment.ofIds(name, generators).runs(Long.getLong("clocks.runs", 150));
  }

  private static ClockExperiment hutool() {
    return ids("hutool", process -> new Snowflake(process, 1)::nextId);
  }

  @Test
  @EnabledIfSystemProperty(named = "hutool.version", matches = OLD_HUTOOL)
  void oldHutoolRepeatsAnIdAfterAStepBack() {
    hutool().runs(640).faults("skew").assertViolates("unique");
  }

  @Test
  @DisabledIfSystemProperty(named = "hutool.version", matches = OLD_HUTOOL)
  void hutoolNeedsARestartToRepeatAnId() {
    hutool().faults("skew").assertHolds();
    hutool().runs(640).assertViolates("unique");
  }

  @Test
  void myBatisPlusNeedsARestartToRepeatAnId() {
    ClockExperiment test = ids("mybatis-plus", process -> new Sequence(process, 1)::nextId);
    test.faults("skew").assertHolds();
    test.runs(640).faults("skew", "restart").assertViolates("unique");
  }

  @Test
  void tsidNeedsARestartToRepeatAnId() {
    ClockExperiment test =
        ids("tsid", process -> TSID.Factory.builder().withNode(process).build()::generate);
    test.faults("skew").assertHolds();
    test.runs(640).faults("skew", "restart").assertViolates("unique");
  }

  /** TSID with 20 bits for its node. It can say which time is in an id. */
  static class WideTsid implements Supplier<TSID>, TellsTime<TSID> {
    private final TSID.Factory factory;

    WideTsid(int process) {
      factory = TSID.Factory.builder().withNodeBits(20).withNode(process).build();
    }

    @Override
    public TSID get() {
      return factory.generate();
    }

    @Override
    public Instant timeOf(TSID id) {
      return id.getInstant();
    }
  }

  @Test
  void tsidWithManyNodeBitsIsFarFromTheTime() {
    ClockExperiment.of(WideTsid.class).faults("none").assertViolates("near-time");
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 16, 20})
  void tsidWithManyNodeBitsGoesBackAfterARestart(int bits) {
    ids(
            "tsid-" + bits,
            process ->
                TSID.Factory.builder().withNodeBits(bits).withNode(process).build()::generate)
        .faults("restart")
        .assertViolates("monotonic");
  }

  @Test
  void ulidCreatorGoesBackWithTheClock() {
    ClockExperiment test = ids("ulid-creator", process -> UlidCreator::getMonotonicUlid);
    test.faults("none").assertHolds();
    test.faults("skew").assertViolates("monotonic");
  }

  @Test
  void uuidCreatorGoesBackWithTheClock() {
    ClockExperiment test = ids("uuid-creator", process -> UuidCreator::getTimeOrderedEpoch);
    test.faults("none").assertHolds();
    test.faults("skew").assertViolates("monotonic");
  }

  @Test
  void ksuidCreatorGoesBackWithTheClock() {
    ClockExperiment test = ids("ksuid-creator", process -> KsuidCreator::getMonotonicKsuid);
    test.faults("none").assertHolds();
    test.faults("skew").assertViolates("monotonic");
  }

  @Test
  void objectIdsAreUniqueButNotOrdered() {
    ClockExperiment test = ids("object-id", process -> ObjectId::new);
    test.assertHolds("unique");
    test.faults("skew").assertViolates("monotonic");
  }

  @Test
  void seataReadsTheClockOnlyAtItsStart() {
    ClockExperiment test = ids("seata", process -> new IdWorker((long) process)::nextId);
    test.faults("skew").assertHolds();
    test.runs(640).faults("skew", "restart").assertViolates("unique");
  }

  @Test
  void cassandrasTimestampsRiseUntilARestart() {
    ClockExperiment test =
        ids("cassandra", process -> () -> Uuids.timeBased().timestamp()).nodes(1);
    test.faults("skew").assertHolds();
    test.faults("skew", "restart").assertViolates("monotonic");
  }
}
