package dev.beforehand.reports.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.reports.SampleHistories;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class FaultSpanTest {
  @Test
  void aProcessActsOnlyAfterItsPauseHasEnded() {
    History history = SampleHistories.stall(false);
    DisplayOrder order = new StoryView(SampleHistories.story(history, "within-lease")).order;
    int staleWrite = history.size() - 3;
    assertThat(FaultSpan.of(order).get(0).end().place()).isEqualTo(order.place(staleWrite) - 0.5);
  }

  @Test
  void aCroppedStoryKeepsAPauseThatBeginsWithItsLastEvent() {
    String work = "{\"process\":\"C\",\"type\":\"local\",\"f\":\"work\",\"time\":0}\n".repeat(60);
    History history =
        JsonReader.parse(
            work
                + """
                {"process":"A","type":"invoke","f":"acquire","time":1}
                {"process":"A","type":"ok","f":"acquire","time":2}
                {"process":"B","type":"invoke","f":"acquire","time":3}
                {"process":"B","type":"ok","f":"acquire","time":4}
                {"fault":"pause","targets":["A"],"time":4,"until":9,"detail":"A was paused"}
                """);
    ViolationView view = new StoryView(SampleHistories.story(history, "exclusion")).mainView;
    assertThat(view.excerpt.isWhole()).isFalse();
    assertThat(view.text(view.number(view.faults.get(0)))).isEqualTo("Fault: A was paused.");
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
    assertThat(view.excerpt.lanes).containsExactly("P0", "P1", "P2");
    assertThat(lanes.apply("P2")).containsExactly(2);
    assertThat(lanes.apply("P5")).isEmpty();
    assertThat(lanes.apply("the server")).containsExactly(0, 1, 2);
  }
}
