package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Mutants.Mutant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MutantsTest {
  @ParameterizedTest
  @MethodSource(Mutants.HARMFUL)
  void theDefaultSearchCatchesFromAnySeed(Mutant mutant, String property) {
    for (long seed : List.of(1L, 1_000_000L, -77_777L)) {
      Outcome outcome = mutant.experiment().properties(property).seed(seed).shrink(false).search();
      assertThat(outcome.verdict(property)).isEqualTo(Verdict.VIOLATED);
      assertThat(outcome.hasUnexpectedFailure()).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource(Mutants.HARMLESS)
  void aHarmlessChangePasses(Mutant mutant) {
    mutant.experiment().runs(400).assertHolds();
  }
}
