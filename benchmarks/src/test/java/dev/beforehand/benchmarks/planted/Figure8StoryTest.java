package dev.beforehand.benchmarks.planted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Report;
import java.util.List;
import org.junit.jupiter.api.Test;

class Figure8StoryTest {
  @Test
  void theStoryIsShortAndHasEachElection() {
    Report report =
        Beforehand.test(new RaftLog(RaftLog.Bug.COMMITS_OLD_TERM, false))
            .faults("partition", "restart")
            .reportTo(null)
            .assertViolates("linearizable");
    long elections =
        report.outcome().history().orElseThrow().events().stream()
            .filter(event -> "election".equals(event.f()))
            .count();
    String story = report.toString().substring(0, report.toString().indexOf("Why ("));
    List<String> steps = story.lines().filter(line -> line.matches("[* ]+\\d+\\. .*")).toList();
    assertThat(story).doesNotContain("The page tells more");
    assertThat(steps).hasSizeLessThanOrEqualTo(40);
    assertThat(elections).isGreaterThanOrEqualTo(4);
    assertThat(steps).filteredOn(step -> step.contains("\"election\"")).hasSize((int) elections);
  }
}
