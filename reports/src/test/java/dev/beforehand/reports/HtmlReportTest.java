package dev.beforehand.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.SearchCoverage;
import dev.beforehand.reports.story.Story;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
  private static final int TWO_MEGABYTES = 2_000_000;

  @Test
  void cropsAMillionEventsAroundTheWitness() {
    Story story = SampleHistories.story(SampleHistories.ring(166_667, 166_667), "exclusion");
    String page = HtmlReport.story(story);
    assertThat(page.getBytes(UTF_8).length).isLessThan(TWO_MEGABYTES);
    assertThat(page)
        .containsPattern("Cropped to \\d\\d of 1,000,002 events")
        .contains("too large to browse whole")
        .contains("events left out", "no chain of messages leads from");
    ViolationView view = new StoryView(story).mainView;
    assertThat(view.excerpt.events).containsAll(view.explanation.culprits);
  }

  @Test
  void showsAFewOfTenThousandViolationsAndCountsTheRest() {
    String page =
        HtmlReport.story(SampleHistories.story(SampleHistories.ring(20_001, 2), "exclusion"));
    assertThat(page.getBytes(UTF_8).length).isLessThan(TWO_MEGABYTES);
    assertThat(page).contains("This history has 10,000 violations", "9,995 more are only counted");
    assertThat(page.split("<section class=\"figure\">", -1)).hasSize(1 + 5);
  }

  @Test
  void hugeNamesAndValuesDoNotSwellThePage() {
    String huge = "x".repeat(1_000_000);
    String history =
        SampleHistories.REORDER
            .replace("P1", huge)
            .replace("\"f\":\"ACK\"", "\"f\":\"ACK\",\"value\":\"" + huge + "\"");
    assertThat(HtmlReport.story(SampleHistories.story(history, "exclusion")).length())
        .isLessThan(200_000);
  }

  @Test
  void aSearchThatFoundNothingSaysWhatItTried() {
    SearchCoverage coverage =
        new SearchCoverage(
            3000, 500_000, 27_000, 3, Map.of("pause", 12L), 900, Map.of(), 0, Map.of(), Map.of());
    RunDescription description =
        new RunDescription(
            "lamport",
            Map.of(),
            Expectation.UNSTATED,
            List.of(),
            null,
            Map.of(),
            coverage,
            null,
            null);
    String page =
        HtmlReport.story(new Story(Checker.check(SampleHistories.ring(4, 100)), null, description));
    assertThat(page)
        .contains("No violation was found in 3,000 runs", "pause 12 times")
        .contains("up to 3 processes waiting at once", "Space-time diagram")
        .doesNotContain("Why this is a violation");
  }
}
