package dev.beforehand.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.run.Schedule;
import java.util.Map;
import java.util.Optional;

/**
 * What a {@link TestSearch} found, with the counterexamples that a replay bore out, by property.
 */
record Answers(ExplorationResult result, Map<String, Confirmed> violations) {
  /** A violation, which is excused if a fault of its run broke an assumption of the protocol. */
  record Confirmed(String summary, Schedule schedule, boolean excused) {}

  Optional<Confirmed> violation(String property) {
    return Optional.ofNullable(violations.get(property));
  }

  Verdict verdict(String property) {
    return violations.containsKey(property)
        ? Verdict.VIOLATED
        : result.answers().get(property).finding().verdict();
  }

  /** Fails unless the property is unknown. */
  String whyUnknown(String property) {
    assertThat(verdict(property)).as("%s", this).isEqualTo(Verdict.UNKNOWN);
    return result.answers().get(property).finding().reason();
  }

  Answers assertHolds() {
    assertThat(result.answers().keySet())
        .as("%s", this)
        .extracting(this::verdict)
        .containsOnly(Verdict.HOLDS);
    return this;
  }

  Answers assertViolates(String property) {
    assertThat(violations).as("%s", this).containsKey(property);
    return this;
  }
}
