package dev.beforehand.examples.locks.servers;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beforehand.harness.locks.LockReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a lock with fencing tokens must do besides. */
public abstract class FencedLockContract extends LockContract {
  private static final String[] KEPT = {"no-lost-update", "fencing", "single-grant", "progress"};

  @ParameterizedTest
  @MethodSource("faults")
  final void aFencedResourceLosesNoUpdate(String faults) {
    under(faults).fenced().run().assertHolds(KEPT);
  }

  @Test
  final void aStalledHolderLosesAnUpdateUnlessTheResourceRefusesItsWrite() {
    LockReport lost = quick().faults("pause").runs(SEEDS).assertViolates("no-lost-update");
    lost.assertViolates("within-lease").assertHolds("single-grant", "fencing");
    long seed = lost.runs().get(lost.runs().size() - 1).seed();
    // The same plan may be timed otherwise, so that the holder learns of its loss first.
    long refused = 0;
    for (int attempt = 0; attempt < SEEDS && refused == 0; attempt++) {
      LockReport fenced = quick().faults("pause").seed(seed).runs(1).fenced().run();
      refused = fenced.assertHolds(KEPT).runs().get(0).refusedWrites();
    }
    assertTrue(refused > 0, "no stalled holder ever came back to write");
  }
}
