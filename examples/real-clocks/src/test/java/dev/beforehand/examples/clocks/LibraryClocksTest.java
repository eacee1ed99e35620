package dev.beforehand.examples.clocks;

import dev.beforehand.harness.clocks.ClockExperiment;
import dev.beforehand.impl.clocks.MutableClock;
import dev.beforehand.impl.clocks.TellsTime;
import io.atomix.utils.time.LogicalClock;
import io.atomix.utils.time.LogicalTimestamp;
import java.time.Instant;
import org.apache.ignite.internal.hlc.HybridClockImpl;
import org.apache.ignite.internal.hlc.HybridTimestamp;
import org.apache.pekko.cluster.VectorClock;
import org.junit.jupiter.api.Test;

/** The logical clocks of three libraries, each behind an adapter. */
class LibraryClocksTest {
  private static final long RUNS = Long.getLong("clocks.runs", 150);

  static class Ignite implements MutableClock<HybridTimestamp>, TellsTime<HybridTimestamp> {
    private final HybridClockImpl clock = new HybridClockImpl();

    @Override
    public HybridTimestamp tick() {
      return clock.now();
    }

    @Override
    public HybridTimestamp receive(HybridTimestamp carried) {
      return clock.update(carried);
    }

    @Override
    public boolean isThreadSafe() {
      return true;
    }

    @Override
    public Instant timeOf(HybridTimestamp stamp) {
      return Instant.ofEpochMilli(stamp.getPhysical());
    }
  }

  static class Pekko implements MutableClock<VectorClock> {
    private final String node;
    private VectorClock clock = new VectorClock(VectorClock.apply$default$1());

    Pekko(int process) {
      node = "P" + process;
    }

    @Override
    public VectorClock tick() {
      clock = clock.$colon$plus(node);
      return clock;
    }

    @Override
    public VectorClock receive(VectorClock carried) {
      clock = clock.merge(carried);
      return tick();
    }

    @Override
    public Order compare(VectorClock a, VectorClock b) {
      return a.$less(b)
          ? Order.BEFORE
          : a.$greater(b) ? Order.AFTER : a.$less$greater(b) ? Order.CONCURRENT : Order.EQUAL;
    }

    @Override
    public boolean detectsConcurrency() {
      return true;
    }
  }

  static class Atomix implements MutableClock<Long> {
    private final LogicalClock clock = new LogicalClock();

    @Override
    public Long tick() {
      return clock.increment().value();
    }

    @Override
    public Long receive(Long carried) {
      return clock.incrementAndUpdate(new LogicalTimestamp(carried)).value();
    }
  }

  @Test
  void ignitesHybridClockHolds() {
    ClockExperiment.of(Ignite.class).runs(RUNS).assertHolds();
  }

  @Test
  void pekkosVectorClockHolds() {
    ClockExperiment.of(Pekko.class).runs(RUNS).assertHolds();
  }

  @Test
  void atomixGivesAReceiptTheStampOfItsSend() {
    ClockExperiment.of(Atomix.class).faults("none").assertViolates("clock-condition");
  }
}
