package dev.beforehand.faults.fit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SearchEffortTest {
  @Test
  void pilotsOfLikeLengthCountInFull() {
    assertThat(SearchEffort.usualLength(List.of(100, 300, 200, 600))).isEqualTo(300);
  }

  @Test
  void onePilotThatRunsToItsLimitDoesNotMakeAllRunsSeemLong() {
    assertThat(SearchEffort.usualLength(List.of(100, 100, 20_000, 100))).isEqualTo(175);
  }
}
