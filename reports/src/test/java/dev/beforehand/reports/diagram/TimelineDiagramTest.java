package dev.beforehand.reports.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.reports.SampleHistories;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.LegendSymbol;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineDiagramTest {
  @Test
  void aLeadersTermIsABarUntilItStepsDown() {
    String history =
        """
        {"process":"P0","type":"local","f":"elected","time":1}
        {"process":"P1","type":"local","f":"elected","time":2}
        {"process":"P0","type":"local","f":"%s","time":3}
        """
            .formatted(Event.STEP_DOWN);
    StoryView story = new StoryView(SampleHistories.story(history, "single-leader"));

    assertThat(TimelineBar.of(story.mainView))
        .extracting(TimelineBar::until)
        .containsExactly(story.order.position(2), null);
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
  void aFaultThatOutlastsTheHistoryHasNoEnd() {
    String history =
        """
        {"process":"P0","type":"invoke","f":"acquire","time":0}
        {"process":"P0","type":"ok","f":"acquire","time":10}
        {"fault":"pause","targets":["P0"],"time":20,"until":%d}
        {"process":"P1","type":"invoke","f":"acquire","time":400}
        {"process":"P1","type":"ok","f":"acquire","time":404}
        """;
    for (int until : List.of(300, 425)) {
      ViolationView view =
          new StoryView(SampleHistories.story(history.formatted(until), "exclusion")).mainView;
      assertThat(TimelineBar.of(view))
          .filteredOn(bar -> bar.symbol() == LegendSymbol.FAULT)
          .singleElement()
          .matches(bar -> (bar.until() == null) == (until > 404));
    }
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
