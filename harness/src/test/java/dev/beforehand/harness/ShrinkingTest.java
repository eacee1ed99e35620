package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.Story;
import dev.beforehand.reports.story.StoryView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShrinkingTest {
  @ParameterizedTest
  @CsvSource({"reorder, exclusion", "loss, exclusion", "restart, exclusion", "crash, progress"})
  void fiveProcessesShrinkToOneFaultAndAShortStory(String fault, String property) {
    for (long seed = 0; seed < Long.getLong("beforehand.shrinkSeeds", 4); seed++) {
      Failure failure =
          Beforehand.test("lamport")
              .nodes(5)
              .faults(fault)
              .properties(property)
              .seed(seed * 10_007)
              .search()
              .failures()
              .get(0);
      assertThat(failure.history().faults()).as("seed %d", failure.seed()).hasSize(1);
      assertThat(failure.faults()).containsExactly(fault);
      assertThat(failure.history().size()).as("seed %d", failure.seed()).isLessThanOrEqualTo(30);
      assertThat(failure.history().ending())
          .isEqualTo(property.equals("progress") ? Ending.SETTLED : Ending.UNSETTLED);
      assertThat(failure.unshrunk().processes().size())
          .isGreaterThan(failure.history().processes().size());
      for (History history : List.of(failure.history(), failure.unshrunk())) {
        assertThat(Checker.check(history).verdict(property)).isEqualTo(Verdict.VIOLATED);
      }
    }
  }

  @Test
  void aPausedLeaseShrinksToAShortStory() {
    assertShortLeaseStories(Integer.getInteger("beforehand.shrinkSeeds", 1));
  }

  @Test
  @Tag("proof")
  void aPausedLeaseShrinksToAShortStoryFromManySeeds() {
    assertShortLeaseStories(40);
  }

  private static void assertShortLeaseStories(int searches) {
    for (int search = 0; search < searches; search++) {
      Failure failure =
          Beforehand.test("lease")
              .faults("pause")
              .properties("exclusion")
              .seed(1 + search * 10_007L)
              .search()
              .failures()
              .get(0);
      assertThat(failure.history().size()).as("seed %d", failure.seed()).isLessThanOrEqualTo(45);
      RunDescription untitled =
          new RunDescription(
              "", Map.of(), Expectation.UNSTATED, List.of(), null, Map.of(), null, null, null);
      assertThat(new StoryView(new Story(failure.result(), "exclusion", untitled)).mainView.steps)
          .as("the steps of seed %d", failure.seed())
          .filteredOn(step -> step.number() > 0)
          .hasSizeLessThanOrEqualTo(17);
    }
  }

  @Test
  void faultsThatPlayNoPartAreLeftOut() {
    Outcome outcome =
        Beforehand.test("lamport")
            .faults("delay", "pause", "skew", "partition", "crash")
            .properties("progress")
            .search();
    assertThat(outcome.failures().get(0).faults()).containsExactly("crash");
  }
}
