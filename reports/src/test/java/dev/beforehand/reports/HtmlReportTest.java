package dev.beforehand.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.reports.diagram.AcquireLatencyPlot;
import dev.beforehand.reports.diagram.TimelineDiagram;
import dev.beforehand.reports.story.AxisPosition;
import dev.beforehand.reports.story.DisplayOrder;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.FaultSpan;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.SearchCoverage;
import dev.beforehand.reports.story.Story;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.LegendSymbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
    SearchCoverage coverage = new SearchCoverage(3000, 500_000, 27_000, 3, Map.of("pause", 12L));
    RunDescription description =
        new RunDescription(
            "lamport", Map.of(), Expectation.UNSTATED, List.of(), null, Map.of(), coverage);
    String page =
        HtmlReport.story(new Story(Checker.check(SampleHistories.ring(4, 100)), null, description));
    assertThat(page)
        .contains("No violation was found in 3,000 runs", "pause (12 times)")
        .contains("up to 3 processes waiting at once", "Space-time diagram")
        .doesNotContain("Why this is a violation");
  }

  @Test
  void aLocksTimelineHasItsLeasesFaultsAndLatencies() {
    StoryView storyView =
        new StoryView(SampleHistories.story(SampleHistories.stall(false), "within-lease"));
    assertThat(TimelineDiagram.draw(storyView.mainView, true).symbols())
        .contains(
            LegendSymbol.HOLD,
            LegendSymbol.OTHER_HOLDS,
            LegendSymbol.LEASE,
            LegendSymbol.FAULT,
            LegendSymbol.BOTH);
    assertThat(AcquireLatencyPlot.of(storyView).orElseThrow().symbols())
        .containsExactly(LegendSymbol.FAULT, LegendSymbol.GRANTED);
  }

  @Test
  void aProcessActsOnlyAfterItsPauseHasEnded() {
    History history = SampleHistories.stall(false);
    DisplayOrder order = new StoryView(SampleHistories.story(history, "within-lease")).order;
    int staleWrite = history.size() - 3;
    assertThat(FaultSpan.of(order).get(0).end().place()).isEqualTo(order.place(staleWrite) - 0.5);
  }

  @Test
  void aFaultShadesOnlyWhomItStruck() {
    ViolationView view =
        new StoryView(SampleHistories.story(SampleHistories.ring(100, 100), "exclusion")).mainView;
    AxisPosition start = view.order.position(0);
    Function<String, List<Integer>> lanes =
        target ->
            view.lanes(
                new FaultSpan(
                    new AppliedFault("pause", List.of(target), null, null, null, ""), start, null));
    assertThat(view.excerpt.lanes).containsExactly("P1", "P2");
    assertThat(lanes.apply("P2")).containsExactly(1);
    assertThat(lanes.apply("P5")).isEmpty();
    assertThat(lanes.apply("the server")).containsExactly(0, 1);
  }

  @Test
  void theNemesisIsABandFromItsStartToItsStop() {
    List<String> lines = new ArrayList<>(SampleHistories.STALE_READ.lines().toList());
    String nemesis = "{\"process\":\"nemesis\",\"type\":\"info\",\"f\":\"%s\"}\n".repeat(2);
    lines.add(4, nemesis.formatted("stop", "stop"));
    lines.add(2, nemesis.formatted("start", "start"));
    ViolationView view =
        new StoryView(
                SampleHistories.story(JsonReader.parse(String.join("\n", lines)), "linearizable"))
            .mainView;
    assertThat(view.faults)
        .singleElement()
        .satisfies(span -> assertThat(span.from().place()).isEqualTo(1.5))
        .satisfies(span -> assertThat(span.end().place()).isEqualTo(3.5));
    assertThat(TimelineDiagram.draw(view, false).symbols())
        .contains(LegendSymbol.FAULT, LegendSymbol.STUCK);
  }
}
