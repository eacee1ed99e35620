package dev.beforehand.impl.clocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.Stamp;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ClocksTest {
  private static Stamp hybrid(long time, long count) {
    return new Stamp.Hybrid(time, count);
  }

  @Test
  void aVectorTakesTheLargerOfEachEntryAndCountsItsOwnEvent() {
    Stamp own = Stamp.Vector.of(Map.of("a", 3L, "b", 1L));
    Stamp carried = Stamp.Vector.of(Map.of("a", 2L, "b", 4L, "c", 1L));
    assertThat(new VectorClock().receive(own, carried, "a", 0)).hasToString("{a:4, b:4, c:1}");
    assertThat(new VectorClock().tick(own, "c", 0)).hasToString("{a:3, b:1, c:1}");
  }

  /** The twin is the receive rule with its four cases spelled out. */
  @Property(seed = "1")
  void theHybridClockAgreesWithTheRuleByCases(@ForAll("small") List<Long> n) {
    long own = n.get(0);
    long carried = n.get(2);
    long time = Math.max(n.get(4), Math.max(own, carried));
    long count = 0;
    if (time == own && time == carried) {
      count = Math.max(n.get(1), n.get(3)) + 1;
    } else if (time == own) {
      count = n.get(1) + 1;
    } else if (time == carried) {
      count = n.get(3) + 1;
    }
    assertThat(
            new HybridClock()
                .receive(hybrid(own, n.get(1)), hybrid(carried, n.get(3)), "a", n.get(4)))
        .isEqualTo(hybrid(time, count));
  }

  @Provide
  Arbitrary<List<Long>> small() {
    return Arbitraries.longs().between(0, 3).list().ofSize(5);
  }

  @Test
  void theHybridClockCountsOnlyUntilPhysicalTimeCatchesUp() {
    assertThat(new HybridClock().tick(hybrid(100, 7), "a", 40)).isEqualTo(hybrid(100, 8));
    assertThat(new HybridClock().tick(hybrid(100, 7), "a", 101)).isEqualTo(hybrid(101, 0));
  }
}
